import { describe, expect, it } from 'vitest';
import { parseSettings } from './parse-settings.ts';
import { resolveSettings } from './resolve-settings.ts';
import { operatorSettingsSchema, repositorySettingsSchema } from './schema.ts';

const file = (text: string | Buffer) => ({ path: 'muster.yml', content: Buffer.from(text) });
const repository = (text: string | Buffer) => parseSettings(repositorySettingsSchema, file(text));
const policy = (operator: string, own: string) =>
  resolveSettings(parseSettings(operatorSettingsSchema, file(operator)), repository(own)).policy;

describe('a settings file', () => {
  it.each([
    'review: false\nmax_cost: 0.5\nverify: [npm test]\n',
    '\uFEFFreview: false\r\nmax_cost: 0.50\r\nverify:\r\n  - npm test\r\n',
    'review:\u00A0false\rmax_cost: 0.5\rverify:\r\u00A0\u00A0- npm test\r',
    '---\n# Ours\nreview: no\nmax_cost: $0.50\nverify: npm test\nmodel:\n',
    'review: "off"\nmax_cost: "0.5"\nverify: "npm test"   ',
  ])('means the same however it is typed: %j', (text) => {
    expect(repository(text)).toEqual({ review: false, max_cost: 500_000, verify: ['npm test'] });
  });

  it.each(['', '# Nothing yet\n', '---\n'])('means the defaults when it is %j', (text) => {
    expect(repository(text)).toEqual({});
  });

  it.each([
    ['review: true\ntimeout: 30\n', /^muster\.yml:2: `timeout`: expected a time with its unit/],
    ['\n\nmax_cost: -1\n', /^muster\.yml:3: `max_cost`: expected an amount/],
    ['review: true\nreview: false\n', /^muster\.yml:2: .*unique/],
    ['env:\n\tA: b\n', /^muster\.yml:2: Tabs/],
    ['```yaml\nreview: false\n```\n', /^muster\.yml:1: Remove the code fence/],
    ['parallel: 9\n', /^muster\.yml:1: `parallel`/],
    ['- review\n', /^muster\.yml:1: The file should be a map/],
    ['model: fast\nmaximums: { max_cost: 900 }\n', /^muster\.yml:2: `maximums` is not a setting/],
    [Buffer.from('\uFEFFreview: false', 'utf16le'), /Save it as UTF-8/],
    [`# ${'x'.repeat(300_000)}`, /over 256 KB/],
  ])('is refused with its line and cause, case %#', (text, message) => {
    expect(() => repository(text)).toThrow(message);
  });
});

describe('a repository’s settings', () => {
  it('override the operator’s defaults, up to the operator’s maximums', () => {
    expect(policy('max_cost: 1\ntimeout: 5m\nmaximums: { max_cost: 3 }', 'max_cost: 50')).toMatchObject({
      cost: 3_000_000,
      maxCost: 3_000_000,
      timeMs: 300_000,
    });
  });

  it('add to the operator’s rules and cannot replace them', () => {
    expect(policy('permissions: { bash: deny }', 'permissions: { bash: allow }').rules.flat()).toContainEqual(
      expect.objectContaining({ tool: 'bash', effect: 'deny' }),
    );
  });
});
