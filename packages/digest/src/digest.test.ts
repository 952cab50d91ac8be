import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { describe, expect, test } from 'vitest';
import { digest, digestStream } from './digest.ts';

const FAILURE = 'AssertionError: expected 180 to equal 0';

function repeat(count: number, line: (index: number) => string) {
  return Array.from({ length: count }, (_, index) => line(index)).join('');
}

/** Letters only, so that no two lines have the same shape. */
function word(index: number) {
  return index.toString(10).replace(/\d/g, (digit) => 'ghijklmnop'[Number(digit)]!);
}

describe('short input', () => {
  test.each([
    ['', '', 0],
    ['one', 'one', 1],
    ['one\n\n  two\n', 'one\n\n  two', 3],
    ['\uFEFFone\r\ntwo\r\n', 'one\ntwo', 2],
    ['\x1b[31;1mred\x1b[0m \x1b]8;;file:///a\x07link\x1b]8;;\x07\0', 'red link', 1],
    ['\uFEFF2027-01-02T10:00:00.1234567Z   indented', '  indented', 1],
    [
      '2027-01-02T10:00:00.123Z the program logged this',
      '2027-01-02T10:00:00.123Z the program logged this',
      1,
    ],
    ['10%\r50%\r100%\r\x1b[K\ndone', '100%\ndone', 2],
    ['10%\rError: disk full\r100%', 'Error: disk full 100%', 1],
    ['word '.repeat(400), 'word '.repeat(400), 1],
  ])('comes back whole and clean: %#', (input, text, lines) => {
    expect(digest(input)).toEqual({ text, lines, complete: true });
  });
});

describe('a failure in the middle of 2 MB', () => {
  test.each<[string, (index: number) => string]>([
    ['of numbered lines', (index) => `[debug] processing record ${index} of the batch\n`],
    ['of unlike lines', (index) => `compiling the module named ${word(index)} for release\n`],
    ['of passing tests', (index) => `ok ${index} - reports TypeError: ${word(index)} FAILED\n`],
    ['of logged errors', (index) => `ERROR could not reach the host ${word(index)}, retrying\n`],
    ['on one line', (index) => `processing record ${index} of the batch, no hurry; `],
    ['on one line of ticks', () => '✓ passed '.repeat(5)],
    ['on one line without spaces', () => 'x'.repeat(41)],
  ])('%s is kept within the budget', (_, line) => {
    const noise = repeat(25_000, line);
    const { text, complete } = digest(`${noise}${FAILURE}${noise.endsWith('\n') ? '\n' : ''}${noise}`);
    expect(text).toContain(FAILURE);
    expect(complete).toBe(false);
    expect(countTokens(text)).toBeLessThan(2_400);
  });

  test('is kept wherever a long line is cut', () => {
    for (let offset = 5_950; offset < 6_010; offset += 1) {
      expect(digest(`${'x'.repeat(offset)}${FAILURE}${'x'.repeat(40_000)}`).text).toContain(FAILURE);
    }
  });

  test('is kept when the noise has the same keyword', () => {
    const noise = repeat(25_000, (index) => `ERROR attempt ${index} was refused, retrying\n`);
    expect(digest(`${noise}ERROR the disk is full\n${noise}`).text).toContain('ERROR the disk is full');
  });
});

test('of many failures, the first keeps its detail and the summary stays', () => {
  const failures = repeat(
    500,
    (index) => `FAIL ${word(index)}\n  wanted ${word(index)} apples\n${'  at run\n'.repeat(9)}`,
  );
  const { text } = digest(`${failures}500 failed, 3 passed\n`);
  expect(text).toContain('FAIL g\n  wanted g apples');
  expect(text).toContain('500 failed, 3 passed');
});

test('an Actions log keeps the failed step, with its command, over the clean-up', () => {
  const chatter = repeat(400, (index) => `tidying ${word(index)}\n`);
  const step = `##[group]Run make check\n${chatter}src/cart.js is not formatted\n##[error]Process completed with exit code 1.\n`;
  const { text } = digest(`${chatter}${step}Post job cleanup.\n${chatter}`, { maxTokens: 200 });
  expect(text).toContain('##[group]Run make check');
  expect(text).toContain('src/cart.js is not formatted');
  expect(text).toMatch(/\[lines 8\d\d-1204 omitted\]$/);
});

test('output with no failure keeps both ends', () => {
  const { text } = digest(repeat(5_000, (index) => `entry ${word(index)}\n`));
  expect(text).toMatch(/^entry g\n[^]*\n\[lines \d+-\d+ omitted\]\n[^]*entry kppp$/);
});

test('every line is either shown in its place or named in a gap', async () => {
  const line = fc.constantFrom(
    '',
    'building the project',
    'FAIL cart',
    FAILURE,
    'ok 1 - adds',
    '  at a.js:1:2',
  );
  await fc.assert(
    fc.property(
      fc.array(line, { maxLength: 300, size: 'max' }),
      fc.integer({ min: 1, max: 500 }),
      (lines, maxTokens) => {
        const result = digest(['start', ...lines, 'end'].join('\n'), { maxTokens });
        const rows = result.text.split('\n').flatMap((row) => {
          const [, first, last = first] = /^\[lines? (\d+)(?:-(\d+))? omitted\]$/.exec(row) ?? [];
          return first ? Array.from({ length: Number(last) - Number(first) + 1 }, () => undefined) : row;
        });
        const expected = ['start', ...lines, 'end'].map((text, at) =>
          rows[at] === undefined ? undefined : text,
        );
        expect(rows).toEqual(expected);
        expect(result.complete).toBe(!rows.includes(undefined));
      },
    ),
    { seed: 7 },
  );
});

test.each([7, 4_096, 1_000_000])('a stream in chunks of %i bytes gives the same digest', async (size) => {
  const noise = repeat(2_000, (index) => `\x1b[32mbuilt\x1b[0m café ${index}\r\n`);
  const log = `${noise}✖ naïve 🛒 total\n${'long '.repeat(20_000)}\n${noise}`;
  const bytes = Buffer.from(log);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  const streamed = await digestStream(Readable.from(chunks));
  expect(streamed).toEqual(digest(log));
  expect(streamed.text).toContain('✖ naïve 🛒 total');
  expect(streamed.lines).toBe(4_002);
});
