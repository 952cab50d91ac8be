import { settingsFrom } from '@muster/engine';
import { expect, test } from 'vitest';
import { editSettings } from './settings.ts';

const operator = { home: '', env: {}, settings: {} };

function edited(text: string | undefined, changes: Record<string, string>) {
  const settingsFile =
    text === undefined ? undefined : { path: 'muster.yml', bytes: 0, content: Buffer.from(text) };
  return editSettings(operator, { ...settingsFrom(operator, settingsFile), settingsFile }, changes).text;
}

test.each([
  ['no file', undefined, 'review: false\n'],
  ['only a comment', '# Ours.\n', '# Ours.\n\nreview: false\n'],
  ['a blank value', 'review:\nparallel: 2\n', 'review: false\nparallel: 2\n'],
  ['a byte order mark and CRLF', '\uFEFFparallel: 2\r\n', 'parallel: 2\r\nreview: false\r\n'],
  ['no last line end', 'review: true', 'review: false\n'],
])('sets a key in %s', (_, before, after) => {
  expect(edited(before, { review: 'false' })).toBe(after);
});

test('keeps a model’s name as text, and leaves a broken file alone', () => {
  expect(edited('', { model: 'local/a: b #c' })).toBe('model: "local/a: b #c"\n');
  expect(() => edited('reveiw: true\n', { review: 'false' })).toThrow(/Mend the file first/);
});
