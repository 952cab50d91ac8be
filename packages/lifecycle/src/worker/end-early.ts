import { MusterError, type Proof, type RunState } from '@muster/events';
import { NoCallFits } from '@muster/models';
import { costLimit, OutOfSteps, timeLimit, Waiting } from '@muster/runner';
import { teamReport } from '@muster/team-planner';
import { type Findings, inspect } from '../gate/assess.ts';
import { stop } from '../controls.ts';
import { endEvent, type Ending, reportSoFar } from './ending.ts';
import type { Site } from '../host.ts';
import type { HeldJournal } from './journal.ts';
import { treeOf } from '../logs.ts';
import { rescueChildrensWork } from '../children/merge-child.ts';
import type { Services } from '../services.ts';

export class Stopped extends MusterError {
  constructor(by: string) {
    super(`It was stopped by ${by}.`);
  }
}

export class OutOfTime extends MusterError {}

/** Ends a run that cannot go on, with no more commands or model calls, and keeps its work. */
export async function endEarly(
  { services, journal, site }: { services: Services; journal: HeldJournal; site: Site | undefined },
  error: MusterError,
): Promise<void> {
  const { state } = journal;
  const { children } = await treeOf(services.store, state);
  const unfinished = children.filter((child) => !child.state.result);
  const ending = state.ending ?? endingFor(state, error);
  if (unfinished.length > 0) {
    // The fault may have passed by the time they end, and the run must not then go on without them.
    if (!state.ending) await journal.append({ type: 'ending_started', ...ending });
    for (const child of unfinished)
      await stop(services, child.state.id, state.stoppedBy ?? state.spec.agent.name);
    throw new Waiting('children');
  }

  const ended = children.map((child) => child.state);
  const conflicts = site ? await rescueChildrensWork(site, journal, ended).catch(unlessRefused) : [];

  const report = state.spec.role === 'team' ? teamReport({ state, children }) : reportSoFar(state);
  const bare: Findings = { report, citations: [], held: [] };
  const findings = site ? await inspect(services, site.repository, state, report).catch(() => bare) : bare;
  const proof = findings.change && (state.proof ?? noProof(findings.change.base, conflicts));
  const review = state.review ?? { verdict: 'not-reviewed', reason: 'the run ended first' };
  await journal.append(await endEvent(services, state, ending, { ...findings, proof, review }));
}

/** Work that cannot be merged, as when the whole is too large, stays in the children's own results. */
function unlessRefused(error: unknown): string[] {
  if (error instanceof MusterError) return [];
  throw error;
}

function endingFor(state: RunState, error: MusterError): Ending {
  if (error instanceof Stopped) return { reason: 'stopped', detail: error.message };
  if (error instanceof OutOfTime) return timeLimit(state);
  if (error instanceof OutOfSteps) return { reason: 'step-limit', detail: error.message };
  if (error instanceof NoCallFits) return state.wrapUp ?? costLimit(error);
  return { reason: 'error', detail: error.message };
}

function noProof(commit: string, conflicts: string[]): Proof {
  const unresolved =
    conflicts.length > 0 ? [`Its children’s changes conflict, as marked in ${conflicts.join(', ')}.`] : [];
  return {
    status: 'none',
    commit,
    addedTests: [],
    notes: ['The run ended before its change could be tested.', ...unresolved],
  };
}
