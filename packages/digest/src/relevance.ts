import type { Line } from './line-reader.ts';
import { ordinals, salienceOf } from './salience.ts';
import { reportsPass, shapeOf, STRONG } from './signal.ts';

// How GitHub Actions and Travis CI frame a step.
const STEP_START = /^##\[group\]Run |^\$ /;
const STEP_FAILED = /^##\[error\]Process completed|^The command .* exited with [1-9]/;
const STEP_TIMING = /^travis_/;

/** The share of its worth that a line passes to the next. */
const REACH = { afterFailure: 0.92, beforeFailure: 0.75, fromEdge: 0.97 };
const EDGE_WORTH = 0.5;
const CLEAN_UP_DISCOUNT = 0.3;
const ROUTINE_DISCOUNT = 0.15;

/** How likely each line is to help explain the failure. */
export function relevanceOf(lines: Line[]): number[] {
  const lastFailedStep = lines.findLastIndex(({ text }) => STEP_FAILED.test(text));
  const end = lastFailedStep === -1 ? lines.length - 1 : lastFailedStep;
  const command = lines.findLastIndex(({ text }, at) => at < lastFailedStep && STEP_START.test(text));
  const showsFailure = lastFailedStep !== -1 || lines.some(({ signal }) => signal?.strength === STRONG);

  const salience = salienceOf(lines);
  const after = spreadDown(salience, REACH.afterFailure);
  const before = spreadUp(salience, REACH.beforeFailure);
  const endings = lines.map(({ text }, at) => (at === end || STEP_FAILED.test(text) ? EDGE_WORTH : 0));
  const tails = spreadUp(endings, REACH.fromEdge);
  const novelty = noveltyOf(lines);

  return lines.map(({ text, signal }, at) => {
    if (at === command || at === end) return STRONG;
    const head = showsFailure ? 0 : EDGE_WORTH * REACH.fromEdge ** at;
    const nearFailure = Math.max(after[at] ?? 0, before[at] ?? 0) + (salience[at] ?? 0) / 2;
    const cleanUp = at > end ? CLEAN_UP_DISCOUNT : 1;
    const routine = !signal && (reportsPass(text) || STEP_TIMING.test(text)) ? ROUTINE_DISCOUNT : 1;
    return (nearFailure + head + (tails[at] ?? 0)) * (novelty[at] ?? 1) * cleanUp * routine;
  });
}

/** Lower for a line that repeats earlier ones, or opens with the same two words. */
function noveltyOf(lines: Line[]): number[] {
  const shapes = ordinals(lines.map(({ text }) => shapeOf(text)));
  const openings = ordinals(
    lines.map(({ text }) =>
      text
        .match(/[a-z]{2,}/gi)
        ?.slice(0, 2)
        .join(' '),
    ),
  );
  return lines.map((_, at) => (shapes[at] ?? 1) ** -0.3 * (openings[at] ?? 1) ** -0.1);
}

function spreadDown(worths: number[], reach: number): number[] {
  let carried = 0;
  return worths.map((worth) => (carried = Math.max(worth, carried * reach)));
}

function spreadUp(worths: number[], reach: number): number[] {
  return spreadDown(worths.toReversed(), reach).reverse();
}
