import {
  acceptedRoster,
  costOf,
  messageOf,
  MusterError,
  NO_USAGE,
  openQuestion,
  openRevision,
  type RunState,
  type RunTree,
  timeUsed,
} from '@muster/events';
import { Waiting } from '@muster/runner';
import { type JobAttempt, LeaseLost } from '@muster/store';
import { runAccount } from '../accounts.ts';
import { runAgentToEnd } from '../agent/agent-run.ts';
import { dispatchChildren } from '../children/children.ts';
import { endEarly, Stopped } from './end-early.ts';
import type { Site } from '../host.ts';
import { watchForInterruptions } from './interruptions.ts';
import { stopJob } from '../jobs.ts';
import { HeldJournal } from './journal.ts';
import { readRun, treeOf } from '../logs.ts';
import { openSite } from './open-site.ts';
import type { Services } from '../services.ts';
import { runTeamToEnd } from '../team/run-team.ts';

const MOST_CRASHES = 5;
/** A fault that Muster has no words for may pass, as a network's does, so it gets this many attempts. */
const MOST_ATTEMPTS = 4;

/** Takes a run as far as it can go now: to its end, or to the next thing that it must wait for. */
export async function carryOut(services: Services, job: JobAttempt): Promise<void> {
  const { store } = services;
  const tree = await treeOf(store, await readRun(store, job.key));
  if (tree.state.result) return;
  await dispatchChildren(services, tree);
  if (isBlocked(tree)) return;

  await job.confirm();
  const journal = new HeldJournal(services, tree.state, await store.runs.claim(job.key));
  try {
    while (!(await journal.appendUnlessStale({ type: 'run_claimed' }, journal.state.seq))) {
      if (journal.state.result) return;
    }
    if (journal.state.crashes > 0) await chargeLostCalls(services, journal);
    await work(services, journal, timeUsed(tree), job);
  } catch (error) {
    if (error instanceof Waiting) await wait(services, journal, error);
    else if (!(error instanceof LeaseLost)) throw error;
  }
}

/** A worker that holds the run hears of the stop itself, unless that worker was this job's last attempt. */
export async function carryOutStop(services: Services, job: JobAttempt): Promise<void> {
  const { stoppedBy, status } = await readRun(services.store, job.key);
  if (stoppedBy && (status !== 'running' || job.attempt > 1)) await carryOut(services, job);
}

async function work(
  services: Services,
  journal: HeldJournal,
  usedMs: number,
  job: JobAttempt,
): Promise<void> {
  const { state } = journal;
  using interruptions = watchForInterruptions(services.store, journal, usedMs, job.signal);
  const { signal, timeShort } = interruptions;
  let site: Site | undefined;
  try {
    if (state.stoppedBy && !state.start && !state.spec.startFrom) throw new Stopped(state.stoppedBy);
    // If even ending it has killed a worker, the repository itself may be the cause.
    if (state.crashes > MOST_CRASHES) throw keepsCrashing();
    site = await openSite(services.host, state);
    signal.throwIfAborted();
    if (state.ending) throw new MusterError(state.ending.detail ?? state.ending.reason);
    if (crashesOf(state) >= MOST_CRASHES) throw keepsCrashing();
    const carryOutHere = (key: string): Promise<void> => carryOut(services, { ...job, key });
    const runToEnd = state.spec.role === 'team' ? runTeamToEnd : runAgentToEnd;
    await runToEnd({ services, journal, state, site, signal, timeShort, carryOutHere });
  } catch (thrown) {
    const error: unknown = signal.aborted && !(thrown instanceof LeaseLost) ? signal.reason : thrown;
    if (error instanceof Waiting || error instanceof LeaseLost) throw error;
    if (error instanceof MusterError) return await endEarly({ services, journal, site }, error);
    const delayMs = services.host.patience?.(error, state);
    if (delayMs !== undefined) return await journal.append({ type: 'run_waiting', on: 'worker', delayMs });
    if (job.attempt < MOST_ATTEMPTS) throw error;
    await endEarly({ services, journal, site }, new MusterError(`Muster met a fault: ${messageOf(error)}`));
  }
}

/** A model may answer each interruption by running the same command again, so those count over the whole run. */
function crashesOf({ crashes, calls }: RunState): number {
  const interrupted = calls.filter(({ result }) => result?.outcome === 'interrupted');
  return crashes > 0 ? crashes + interrupted.length : 0;
}

function keepsCrashing(): MusterError {
  return new MusterError(
    `Its worker died ${MOST_CRASHES} times while working on it. The operator should check the server’s memory and logs.`,
  );
}

function isBlocked({ state, children }: RunTree): boolean {
  if (state.status !== 'waiting') return false;
  // A team may have someone to start whenever one specialist ends.
  if (acceptedRoster(state) && !state.stoppedBy) return false;
  if (state.waitingOn === 'children') return children.some((child) => !child.state.result);
  return (openQuestion(state) ?? openRevision(state)) !== undefined && !state.stoppedBy;
}

async function wait(services: Services, journal: HeldJournal, { on }: Waiting): Promise<void> {
  const { state } = journal;
  await journal.append({ type: 'run_waiting', on: openQuestion(state) && !state.stoppedBy ? 'person' : on });
  await dispatchChildren(services, await treeOf(services.store, state));
  // A stop that came while the run still counted as running sent no job.
  if (state.stoppedBy) await services.store.queue.send([stopJob(state.spec)]);
}

/** A call that was in flight when a worker died stays charged in the ledger, so the receipt has to show it. */
async function chargeLostCalls({ store }: Services, journal: HeldJournal): Promise<void> {
  const { spec } = journal.state;
  // Other runs wait for open reservations to give money back, and these never will.
  for (const { id, amount } of await store.ledger().unsettled(spec.id))
    await store.ledger().settle(id, amount);
  const tree = await treeOf(store, journal.state);
  const [own, ...descendants] = await store
    .ledger()
    .balances([tree, ...tree.children].map(({ state }) => runAccount(state.spec)));
  const ownCommitted = descendants.reduce((rest, { committed }) => rest - committed, own?.committed ?? 0);
  const cost = ownCommitted - costOf(journal.state.charges);
  if (cost <= 0) return;
  const charge = { model: spec.model.model, usage: NO_USAGE, reserved: cost, cost, confirmed: false };
  await journal.append({ type: 'model_charged', charge });
}
