import { formatDollars } from '@muster/budget';
import {
  acceptedRoster,
  type EventBody,
  MusterError,
  type RunTree,
  timeUsed,
  totalCost,
} from '@muster/events';
import { MENDER_CALL, standingsOf } from '@muster/team-planner';
import { runAccount } from '../accounts.ts';
import { runJob } from '../jobs.ts';
import { amend, readRun, treeOf } from '../logs.ts';
import { branchFor } from '../start/plan-run.ts';
import { runId } from '../start/run-id.ts';
import type { Services } from '../services.ts';

export interface Retry {
  /** Without one, every specialist that did not finish. */
  role?: string;
  by: string;
  requestId: string;
}

/**
 * Runs a failed specialist again, and then those that were skipped for it, within the total that was accepted.
 * Gives the run that does so: the team's own while it is at work, and a follow-up once it has ended.
 */
export async function retry(services: Services, id: string, { role, by, requestId }: Retry): Promise<string> {
  const tree = await treeOf(services.store, await readRun(services.store, id));
  if (tree.state.team?.retries.some((known) => known.requestId === requestId)) return id;
  const events = failedRoles(tree, role).map((name): EventBody => {
    return { type: 'specialist_retried', role: name, by, requestId };
  });
  if (tree.state.result) return followUp(services, tree, events, runId(requestId), by);

  const isHeard = await amend(services, id, ({ phase, result, ending, stoppedBy, spec, team }) => {
    const isAsSeen = team?.retries.length === tree.state.team?.retries.length;
    return phase === 'working' && !result && !ending && !stoppedBy && isAsSeen
      ? { events, jobs: [runJob(id, spec)] }
      : undefined;
  });
  if (!isHeard) throw new MusterError('The team is finishing. Retry once it has posted its result.');
  return id;
}

function failedRoles(tree: RunTree, role: string | undefined): string[] {
  if (!acceptedRoster(tree.state))
    throw new MusterError('That team was never accepted, so it has nothing to retry.');
  const failed = standingsOf(tree)
    .filter(({ status }) => status === 'failed')
    .map(({ specialist }) => specialist.name);
  if (role === undefined) return failed;
  if (failed.includes(role)) return [role];
  const choice = failed.length > 0 ? `Those that failed: ${failed.join(', ')}.` : 'None has.';
  throw new MusterError(
    `Only a specialist that has failed can be retried, and ${role} is not one. ${choice}`,
  );
}

/** A run of its own, so that the boxes under the earlier result can never act on a change that they did not show. */
async function followUp(
  services: Services,
  earlier: RunTree,
  retries: EventBody[],
  id: string,
  by: string,
): Promise<string> {
  const { spec, team, children } = earlier.state;
  const roster = acceptedRoster(earlier.state);
  const spent = totalCost(earlier);
  if (!roster || spent >= spec.ceiling)
    throw new MusterError(
      `The team has spent its ${formatDollars(spec.ceiling)}. Propose a new one for what is left.`,
    );

  await amend(services, spec.id, ({ supersededBy, decision }) => {
    if (supersededBy === id) return undefined;
    if (supersededBy) throw new MusterError(`Run ${supersededBy} has already taken this team over.`);
    if (decision && decision.kind !== 'keep')
      throw new MusterError('The team’s change has been decided on. Propose a new team for what is left.');
    return { events: [{ type: 'run_superseded', by: id }] };
  });

  const timeMs = timeUsed(earlier) + spec.policy.timeMs;
  // A branch that was kept is the person's: the work goes on from it, on another.
  const { decision } = await readRun(services.store, spec.id);
  const branch = decision ? branchFor(spec.agent, id) : spec.branch;
  await services.store.runs.create({ ...spec, id, branch, follows: spec.id, requestedBy: by, timeMs }, []);
  await carryCost(services, id, spec.ceiling, spent);
  const reviewers = new Set(
    earlier.children.flatMap(({ state }) => (state.spec.role === 'reviewer' ? state.id : [])),
  );
  // The earlier children become this run's too, so that finished work is kept and one receipt holds it all.
  const events: EventBody[] = [
    { type: 'team_proposed', roster },
    { type: 'team_accepted', revision: 1, by: team?.acceptance?.by ?? by },
    ...children.map(({ type, childId, callId, writes }) => {
      // Its review, and any answer to that, were of another change, so they are only paid for.
      const isOutdated = callId === MENDER_CALL || reviewers.has(childId);
      return { type, childId, callId: isOutdated ? childId : callId, writes };
    }),
    ...(team?.retries ?? []).map(({ type, role, by: asker, requestId }) => ({
      type,
      role,
      by: asker,
      requestId,
    })),
    ...retries,
  ];
  await amend(services, id, (state) => (state.team ? undefined : { events, jobs: [runJob(id, spec)] }));
  return id;
}

/** Only the new run's own account is charged: the day and the month have paid already. */
async function carryCost({ store }: Services, id: string, ceiling: number, amount: number): Promise<void> {
  const ledger = store.ledger();
  const accounts = [runAccount({ id, ceiling })];
  const reservation = { id: `${id}/carried`, runId: id, accounts, amount };
  const [balance] = await ledger.balances(accounts);
  if (balance?.committed === 0) await ledger.reserve(reservation);
  await ledger.settle(reservation.id, amount);
}
