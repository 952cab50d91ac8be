export { checkCitations } from './citations.ts';
export { heldReason, holdBack } from './hold-back.ts';
export type { Bench } from './proof/attempt.ts';
export { diagnose } from './proof/diagnose.ts';
export { passesEitherWay, prove, tryUnchanged } from './proof/prove.ts';
export { projectFor, scriptOf } from './proof/script.ts';
export { checkQuotes } from './quotes/check-quotes.ts';
export { review } from './review/review.ts';
export { reviewerAgent } from './review/reviewer-agent.ts';
