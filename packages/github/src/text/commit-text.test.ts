import { guardSecrets } from '@muster/events';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { commitText } from './commit-text.ts';

const PIECES = `fixes|Closes|resolved|#|12|gh|GH-|-|acme/shop|https://github.com/|/issues/|/pull/|@|admin|[|]|(|)|skip ci|***|NO_CI|skip-checks|Co-authored-by|:|true|\`|\u200B| | |\n`;
const ACTS =
  /#|@|\bgh-\d|\/(?:issues|pull)\/\d|:\/\/|[[\]*\n]|(?:skip-checks|authored-by)\s*:|\b(?:fixes|closes|resolved)[\s:]*$/i;

it('leaves nothing that names an issue, pings, switches CI off or forges a trailer', async () => {
  const text = fc
    .array(fc.constantFrom(...PIECES.split('|')), { maxLength: 8 })
    .map((pieces) => pieces.join(''));
  await fc.assert(
    fc.property(text, fc.integer({ min: 5, max: 80 }), (written, room) => {
      expect(commitText(written, room)).not.toMatch(ACTS);
    }),
    { seed: 1, numRuns: 5000 },
  );
});

it.each([
  [
    '`total` in [the cart](https://example.com) is **wrong**: see src/cart.js:6.',
    'total in the cart is wrong: see src/cart.js:6.',
  ],
  ['gh-`7` and g*h-7', 'no. 7 and no. 7'],
  ['The key is a-very-secret-value.', 'The key is (redacted).'],
])('keeps %j readable', (written, kept) => {
  guardSecrets(['a-very-secret-value']);
  expect(commitText(written, 100)).toBe(kept);
});
