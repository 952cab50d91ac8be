import { applyPatch } from 'diff';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffRows } from './diff-rows.ts';

test('the diff turns the old file into the new one', async () => {
  const text = fc
    .array(fc.constantFrom('a', 'b\n', 'é\n', '\n'), { maxLength: 20, size: 'max' })
    .map((parts) => parts.join(''));
  await fc.assert(
    fc.asyncProperty(text, text, text, text, async (start, old, replacement, end) => {
      const [before, after] = [start + old + end, start + replacement + end];
      const rows = await diffRows(Buffer.from(before), Buffer.from(after));
      expect(applyPatch(before, `${rows.join('\n')}\n`)).toBe(after);
    }),
    { seed: 3, numRuns: 500 },
  );
});

test('a change deep in a file has its own line numbers and three lines of context', async () => {
  const file = (middle: string) => Buffer.from(`${'a\n'.repeat(99)}${middle}\n${'z\n'.repeat(99)}`);
  const rows = await diffRows(file('old'), file('new'));
  expect(rows.join('|')).toBe('@@ -97,7 +97,7 @@| a| a| a|-old|+new| z| z| z');
});
