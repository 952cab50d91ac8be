import type { Change } from './change.ts';
import type { Charge } from './charge.ts';
import type {
  Answer,
  Decision,
  EventOf,
  Phase,
  Question,
  RunResult,
  RunStatus,
  ToolResult,
} from './event.ts';
import { type Diagnosis, mergeParents, placeOf, type Proof, type Review } from './evidence.ts';
import type { ReplyPart, ToolCall } from './message.ts';
import type { SetupReport } from './project.ts';
import { isRoot, type RunSpec } from './spec.ts';
import type { TeamState } from './team.ts';

export interface Call {
  /** `step.position`. Providers' own ids can repeat. */
  id: string;
  step: number;
  request: ToolCall;
  /** The workspace's patch when the call was asked for. */
  patch: string;
  /** Set once the call has started. */
  target?: string;
  result?: ToolResult;
}

export interface Reply {
  type: 'model_replied';
  parts: ReplyPart[];
  calls: Call[];
  inputTokens: number;
  truncated: boolean;
}

export type Turn = EventOf<'message_added'> | Reply;

/** All that a run's events add up to. */
export interface RunState {
  id: string;
  spec: RunSpec;
  seq: number;
  status: RunStatus;
  waitingOn?: EventOf<'run_waiting'>['on'];
  phase: Phase;
  queuedAt: number;
  updatedAt: number;
  /** Time spent with a worker, up to the last event. */
  activeMs: number;
  /** Workers that died on it since it last got anywhere. */
  crashes: number;
  setup?: SetupReport;
  diagnosis?: Diagnosis;
  start?: EventOf<'subagent_start'>;
  turns: Turn[];
  calls: Call[];
  steps: number;
  savedSteps: number;
  blanked: number;
  summarised?: EventOf<'transcript_summarised'>;
  charges: Charge[];
  dropped?: { model: string; afterStep: number };
  steers: EventOf<'steer_received'>[];
  /** How many of them the model has been told. */
  steersTold: number;
  questions: { question: Question; askedAt: number; answer?: Answer }[];
  children: EventOf<'child_started'>[];
  /** For a team, once it has a proposal. */
  team?: TeamState;
  wrapUp?: EventOf<'wrap_up_started'> & { afterStep: number };
  ending?: EventOf<'ending_started'>;
  stoppedBy?: string;
  change?: Change;
  /** The proof and review of the latest reply and change. */
  proof?: Proof;
  review?: Review;
  result?: RunResult;
  supersededBy?: string;
  decision?: { kind: Decision; by: string; requestId?: string; outcome?: EventOf<'decision_carried_out'> };
  decisionProblem?: string;
}

export function openQuestion(state: RunState): Question | undefined {
  return state.result ? undefined : state.questions.find(({ answer }) => !answer)?.question;
}

export function untoldSteers(state: RunState): EventOf<'steer_received'>[] {
  return state.steers.slice(state.steersTold);
}

export function lastReply(state: RunState): Reply | undefined {
  return state.turns.findLast((turn) => turn.type === 'model_replied');
}

/** Whether Apply, Keep and Discard can act. Apply and Discard may still follow Keep. */
export function isUndecided(state: RunState): boolean {
  if (!state.result?.change || state.supersededBy || !isRoot(state.spec)) return false;
  return !state.decision || (state.decision.kind === 'keep' && state.decision.outcome !== undefined);
}

/** The commits that people have and that a run's change goes on: its base, or the two that were merged to make that. */
export function parentsOf({ diagnosis }: RunState, change: Change): [string, ...string[]] {
  return mergeParents(diagnosis) ?? [change.base];
}

/** A fix for the base holds none of a fork's code, even when it was asked for on the fork's pull request. */
export function holdsForkCode({ spec, diagnosis }: RunState): boolean {
  return spec.source.fork !== undefined && placeOf(diagnosis) !== 'base';
}
