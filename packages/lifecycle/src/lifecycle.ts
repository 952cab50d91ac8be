import type { Answer, Decision, EventOf, RunSpec, RunState, RunTree } from '@muster/events';
import type { TeamControl } from '@muster/team-planner';
import { carryOut, carryOutStop } from './worker/carry-out.ts';
import { answer, decide, settleDecision, steer, stop } from './controls.ts';
import { RUN_JOB, runJob, STOP_JOB } from './jobs.ts';
import { findRun, readRun, treeOf } from './logs.ts';
import type { RunRequest } from './start/plan-run.ts';
import type { Stripped } from './retention/strip.ts';
import { forget, trim, type Trimmed } from './retention/trim.ts';
import type { Services } from './services.ts';
import { start } from './start/start.ts';
import { controlTeam } from './team/control-team.ts';
import { retry, type Retry } from './team/retry.ts';
import { startTeam, type TeamRequest } from './team/start-team.ts';

const STOPS_AT_ONCE = 4;

/** What a host can do with runs. Each control is atomic, safe to repeat, and says whether it acted. */
export interface Lifecycle {
  start(request: RunRequest, follows?: string): Promise<RunSpec>;
  /** Queues an unfinished run again, for one whose process died with its queue. */
  wake(spec: RunSpec): Promise<void>;
  stop(id: string, by: string): Promise<boolean>;
  steer(id: string, message: Omit<EventOf<'steer_received'>, 'type'>): Promise<boolean>;
  answer(id: string, callId: string, answer: Answer): Promise<boolean>;
  decide(id: string, decision: Decision, by: string, requestId?: string): Promise<boolean>;
  settleDecision(id: string, outcome: EventOf<'decision_carried_out' | 'decision_failed'>): Promise<void>;
  startTeam(request: TeamRequest): Promise<RunSpec>;
  controlTeam(id: string, control: TeamControl): Promise<boolean>;
  /** Gives the id of the run that carries the retry out. */
  retrySpecialist(id: string, retry: Retry): Promise<string>;
  find(id: string): Promise<RunState | undefined>;
  tree(id: string): Promise<RunTree>;
  trim(thread: string): Promise<Trimmed>;
  forget(repository: string, what: Stripped): Promise<void>;
  /** Makes this process a worker. */
  work(runsAtOnce: number): Promise<void>;
}

export function createLifecycle(services: Services): Lifecycle {
  const { store } = services;
  return {
    start: (request, follows) => start(services, request, follows),
    wake: (spec) => store.queue.send([runJob(spec.id, spec)]),
    stop: (id, by) => stop(services, id, by),
    steer: (id, message) => steer(services, id, message),
    answer: (id, callId, reply) => answer(services, id, callId, reply),
    decide: (id, decision, by, requestId) => decide(services, id, decision, by, requestId),
    settleDecision: (id, outcome) => settleDecision(services, id, outcome),
    startTeam: (request) => startTeam(services, request),
    controlTeam: (id, control) => controlTeam(services, id, control),
    retrySpecialist: (id, request) => retry(services, id, request),
    find: (id) => findRun(store, id),
    tree: async (id) => treeOf(store, await readRun(store, id)),
    trim: (thread) => trim(store, thread),
    forget: (repository, what) => forget(store, repository, what),
    async work(runsAtOnce) {
      await store.queue.work(RUN_JOB, runsAtOnce, (job) => carryOut(services, job));
      await store.queue.work(STOP_JOB, STOPS_AT_ONCE, (job) => carryOutStop(services, job));
    },
  };
}
