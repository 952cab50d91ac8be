import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { findOccurrences, replaceOccurrence } from './replacement.ts';

function replace(content: Buffer, old: string, replacement: string) {
  const occurrences = findOccurrences(content, old, 2);
  expect(occurrences).toHaveLength(1);
  return replaceOccurrence(content, occurrences[0]!, old, replacement);
}

test('no byte outside the match changes, whatever surrounds it', async () => {
  const awkward = fc
    .constantFrom('\r\n', '\n', '\r', '\uFEFF', 'é', '🛒', '\t ')
    .map((text) => Buffer.from(text));
  const notUtf8 = fc.integer({ min: 0x80, max: 0xff }).map((byte) => Buffer.of(byte));
  const surroundings = fc.array(fc.oneof(awkward, notUtf8)).map((parts) => Buffer.concat(parts));
  const ending = fc.constantFrom('\n', '\r\n');
  const text = fc
    .array(fc.constantFrom('$&', '$1', '$$', "$'", '\\', 'ñ', ' '))
    .map((parts) => parts.join(''));

  await fc.assert(
    fc.property(
      surroundings,
      surroundings,
      ending,
      ending,
      text,
      (before, after, first, second, replacement) => {
        const file = (middle: string) =>
          Buffer.concat([before, Buffer.from(`one${first}${middle}${second}thrée`), after]);
        const edited = replace(file('two'), 'one\ntwo\nthrée', `one\n${replacement}\nthrée`);
        expect(edited.toString('hex')).toBe(file(replacement).toString('hex'));
      },
    ),
    { seed: 11, numRuns: 500 },
  );
});

test.each([
  ['new lines take the ending in use', 'a\r\nb\r\n', 'b', 'b\nc', 'a\r\nb\r\nc\r\n'],
  ['so does one after the last line', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['a match that starts at a line break takes all of it', 'a\r\nb\r\nc', '\nb', '', 'a\r\nc'],
  ['a match that ends at a line break takes all of it', 'a\r\nb\r\nc', 'b\n', '', 'a\r\nc'],
  ['a moved line keeps its ending', 'a\r\nb\nc\n', 'a\nb\n', 'b\na\n', 'b\na\r\nc\n'],
  ['endings that are spelt out are taken at their word', 'a\r\nb\r\n', 'a\r\n', 'a\n', 'a\nb\r\n'],
])('%s', (_, content, old, replacement, expected) => {
  expect(replace(Buffer.from(content), old, replacement).toString()).toBe(expected);
});

test('overlapping matches, and ones that differ only in their endings, are all found', () => {
  expect(findOccurrences(Buffer.from('aaa'), 'aa', 10)).toHaveLength(2);
  expect(findOccurrences(Buffer.from('a\nb\na\r\nb'), 'a\nb', 10).map(({ line }) => line)).toEqual([1, 3]);
});
