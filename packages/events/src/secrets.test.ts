import { generateKeyPairSync } from 'node:crypto';
import { expect, test } from 'vitest';
import { findsSecret, redactSecrets } from './secrets.ts';

// Built from parts, so that no scanner takes this file for a leak.
const random = (length: number) => 'aB3dE5gH7jK9'.repeat(50).slice(0, length);
const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
const pem = privateKey.export({ type: 'pkcs8', format: 'pem' }).toString().trim();

test.each([
  `ghs_${random(36)}`,
  `ghs_12345_${random(40)}.${random(300)}-_${random(20)}.${random(86)}`,
  `ghp_${random(36)}`,
  `github_pat_${random(22)}_${random(59)}`,
  `sk-ant-api03-${random(90)}`,
  `sk-proj-${random(60)}_${random(60)}`,
  `sk-${random(48)}`,
  `AIza${random(35)}`,
  `npm_${random(36)}`,
  `AKIA${'Q2W3'.repeat(4)}`,
  `xoxb-1234-${random(30)}`,
  `eyJ${random(20)}.eyJ${random(30)}.${random(43)}`,
])('redacts all of a token, wherever it stands: %#', (token) => {
  for (const form of ['Use @.', 'KEY=@', '"a\\n@"', 'user%3A@', '\u001B[31m@\u001B[0m', 'TOKEN_NAME:@']) {
    expect(redactSecrets(form.replace('@', token))).toBe(form.replace('@', '[redacted]'));
  }
});

test.each([
  ['as saved', pem],
  ['with CRLF', pem.replaceAll('\n', '\r\n')],
  ['in JSON', pem.replaceAll('\n', '\\n')],
  ['in a diff', pem.replaceAll('\n', '\n+')],
  ['with line numbers', pem.replaceAll('\n', '\n12\t')],
  ['in a job log', pem.replaceAll('\n', '\n2026-01-02T03:04:05.1234567Z ')],
  ['cut short', pem.slice(0, 120)],
])('redacts a private key %s', (_, key) => {
  expect(redactSecrets(`Before ${key}\nAnd after.`)).toBe('Before [redacted]\nAnd after.');
});

test('redacts only the password of an address', () => {
  expect(redactSecrets('postgres://app:h4nt@r2@db:5432/app')).toBe('postgres://app:[redacted]@db:5432/app');
});

test('redacts known values, encoded or overlapping', () => {
  const known = ['open/sesame', 'sesame street', '', 'short'];
  expect(redactSecrets('open/sesame street, open%2Fsesame, b3Blbi9zZXNhbWU, short', known)).toBe(
    '[redacted], [redacted], [redacted], short',
  );
});

test.each([
  ['key open/sesame…', 'key [redacted]…'],
  ['open/sesame s\n[… 9 more characters]', '[redacted]\n[… 9 more characters]'],
  ['[…]same street now', '[…][redacted] now'],
  ['open/sesame and same street…', 'open/sesame and same street…'],
])('redacts what a cut leaves of a known value: %j', (text, redacted) => {
  expect(redactSecrets(text, ['open/sesame street'])).toBe(redacted);
});

test.each([
  'const token = process.env.GITHUB_TOKEN;',
  `task-${random(40)} sk-learn sk-proj-settings-panel-header-title ghs_token_for_the_installation`,
  `ghp_${'x'.repeat(36)}`,
  'postgres://postgres:postgres@localhost/test https://user:${TOKEN}@example.com',
  'http://localhost:3000/@scope/name ssh://git@example.com:22/a',
  "if (key.startsWith('-----BEGIN PRIVATE KEY-----')) return parse(key, '-----END PRIVATE KEY-----');",
])('leaves alone %s', (text) => {
  expect(findsSecret(text)).toBe(false);
  expect(redactSecrets(text)).toBe(text);
});

test.each(['ghs_', 'eyJ-', '_eyJ', '://a:', 'sk-', 'SG.', '-----BEGIN PRIVATE KEY-----'])(
  'gets through a megabyte of %s',
  (unit) => {
    expect(redactSecrets(`${unit.repeat(1e6 / unit.length)} ghp_${random(36)}`).slice(-11)).toBe(
      ' [redacted]',
    );
  },
);
