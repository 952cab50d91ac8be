import {
  describeCause,
  describeFailedSetup,
  describeProof,
  describeQuotes,
  HELD_BECAUSE,
  missingAmong,
  type RunState,
} from '@muster/events';

/** What Muster itself found, to be read beside the report. In Markdown. */
export function notesOn(state: RunState): string[] {
  const { diagnosis, start, result, decision } = state;
  const { held = [], citations = [], quotes, proof } = result ?? {};
  const failedSetup = describeFailedSetup(state, code);
  const carried = decision?.outcome?.proof && describeProof(decision.outcome.proof, code);
  return [
    diagnosis && describeCause(diagnosis, code, proof),
    failedSetup && `${failedSetup}.`,
    ...(start?.gaps ?? []),
    ...held.map(({ path, reason }) => `${code(path)} was held back, because it ${HELD_BECAUSE[reason]}.`),
    ...missingAmong(citations).map((text) => `The report cites ${code(text)}, which does not exist.`),
    ...(describeQuotes(quotes, code)?.failures ?? []).map((failure) => `The quote ${failure}.`),
    carried && `The branch had moved before Apply. ${carried.title}. ${carried.text}`,
  ].filter((note) => note !== undefined);
}

/** A Markdown code span that no text can end early. */
export function code(text: string): string {
  let fence = '`';
  while (text.includes(fence)) fence += '`';
  return `${fence} ${text.replaceAll(/\s+/g, ' ')} ${fence}`;
}
