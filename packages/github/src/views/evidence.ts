import {
  describeCause,
  describeFailedSetup,
  describeProof,
  describeQuotes,
  HELD_BECAUSE,
  missingAmong,
  objectionsIn,
  paragraphs,
  type Proof,
  redactSecrets,
  type RunState,
} from '@muster/events';
import { codeBlock, inlineText, safeMarkdown } from '../text/index.ts';
import { code, folded, listWithin } from './markup.ts';

const PROOF_MARKS: Record<Proof['status'], string> = {
  proved: '✅',
  qualified: '⚠️',
  flaky: '🎲',
  none: '⚪',
};

export function proofLine(proof: Proof, room: number): string {
  const { title, text } = describeProof(proof, code);
  return `${PROOF_MARKS[proof.status]} **${title}:** ${[text, sentence(proof.notes.join(' '), room)].join(' ').trim()}`;
}

/** What Muster itself found, as against what the agent says. */
export function evidenceOf(state: RunState, room: number): string {
  const { result, diagnosis, setup, start } = state;
  if (!result) return '';
  const cause = diagnosis && describeCause(diagnosis, code, result.proof);
  const objections = objectionsIn(result.review).map((objection) => sentence(objection, 1000));
  const held = result.held.map(({ path, reason }) => `${code(path)} ${HELD_BECAUSE[reason]}`);
  const missing = missingAmong(result.citations).map(code);
  const quotes = describeQuotes(result.quotes, code);
  const failedSetup = describeFailedSetup(state, code);
  return paragraphs(
    cause && `🔎 **Cause:** ${cause}`,
    result.proof && proofLine(result.proof, room / 4),
    !failedSetup && remainingFailure(result.proof, room / 4),
    objections.length > 0 && `⚠️ **The reviewer still objects:**\n${listWithin(objections, room / 4)}`,
    held.length > 0 && `✋ **Held back, for you to make by hand:**\n${listWithin(held, room / 8)}`,
    missing.length > 0 && `⚠️ **Cited, but not in the code:** ${missing.slice(0, 5).join(', ')}`,
    quotes?.failures.length === 0 && `✅ **Quotes:** ${quotes.summary}`,
    quotes?.failures.length && `⚠️ **Quotes:** ${quotes.summary}\n${listWithin(quotes.failures, room / 4)}`,
    ...(start?.gaps ?? []).map((gap) => `ℹ️ ${inlineText(gap, 500)}`),
    setup?.failure &&
      failedSetup &&
      folded(
        failedSetup,
        paragraphs(
          codeBlock(setup.failure.output, { maxBytes: room / 4 }),
          'Mend the install, or give the right commands as `setup:` in `.github/muster.yml`.',
        ),
      ),
  );
}

/** The agent never saw this run, so its report cannot say what failed. */
function remainingFailure(proof: Proof | undefined, maxBytes: number): string | undefined {
  if (proof?.status !== 'none' || !proof.after?.failures || !proof.after.output) return undefined;
  return folded('What it printed', codeBlock(proof.after.output, { maxBytes }));
}

/** Muster's own words around paths and output that are not its own. */
export function sentence(text: string, maxBytes: number): string {
  return safeMarkdown(redactSecrets(text).replaceAll(/\s*\n\s*/g, ' '), { maxBytes }).trim();
}
