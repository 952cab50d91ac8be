import { type CheckedQuote, amountTo, runsOf, type RunState } from '@muster/events';
import { checkQuotes } from '@muster/review-gate';
import type { Store } from '@muster/store';
import { earlierRuns, treeOf } from '../logs.ts';

const DATA_TOOLS = ['data_ingest', 'data_analyse'];

/** Checks a report's quotes against the pages that its run, the earlier ones and their children read. */
export async function quotesIn(
  store: Store,
  state: RunState,
  report: string,
): Promise<CheckedQuote[] | undefined> {
  const trees = await Promise.all(
    [...(await earlierRuns(store, state)), state].map((run) => treeOf(store, run)),
  );
  const runs = trees.flatMap(runsOf);
  if (!runs.some(({ spec }) => amountTo(spec.agent.tools, 'web_fetch'))) return undefined;
  return checkQuotes(
    report,
    runs.flatMap(({ calls }) => calls.flatMap(({ result }) => result ?? [])),
  );
}

/** What a report's facts came from, where that is not the code: the pages read and the figures computed. */
export function readingsOf({ calls }: RunState): string[] {
  return calls.flatMap(({ request, target, result }) => {
    const isReading = result?.status === 'done' && (result.pages || DATA_TOOLS.includes(request.toolName));
    return isReading ? [`${request.toolName} ${target}\n${result.output}\n`] : [];
  });
}
