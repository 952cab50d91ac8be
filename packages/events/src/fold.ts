import { type EventOf, type RunEvent, statusAfter } from './event.ts';
import type { Call, RunState } from './state.ts';
import { recordTeamEvent } from './team.ts';

/** Reads a run back from its whole log. */
export function fold(events: RunEvent[]): RunState {
  const [first, ...rest] = events;
  if (first?.type !== 'run_queued') throw new Error('A run’s log starts with run_queued.');
  const state: RunState = {
    id: first.runId,
    spec: first.spec,
    seq: first.seq,
    status: 'queued',
    phase: 'preparing',
    queuedAt: first.at,
    updatedAt: first.at,
    activeMs: 0,
    crashes: 0,
    turns: [],
    calls: [],
    steps: 0,
    savedSteps: 0,
    blanked: 0,
    charges: [],
    steers: [],
    steersTold: 0,
    questions: [],
    children: [],
  };
  for (const event of rest) advance(state, event);
  return state;
}

/** Adds the next event in place, so that a step costs the same however long the run is. */
export function advance(state: RunState, event: RunEvent): void {
  if (state.status === 'running') {
    // A claim on a running run means that its worker died. The outage is not the run's time.
    if (event.type === 'run_claimed') state.crashes += 1;
    else state.activeMs += event.at - state.updatedAt;
  }
  record(state, event);
  state.status = statusAfter(event) ?? state.status;
  state.seq = event.seq;
  state.updatedAt = event.at;
}

function record(state: RunState, event: RunEvent): void {
  switch (event.type) {
    case 'run_queued':
      break;
    case 'run_claimed':
      state.waitingOn = undefined;
      break;
    case 'run_waiting':
      state.waitingOn = event.on;
      break;
    case 'phase_started':
      state.phase = event.phase;
      break;
    case 'setup_finished':
      state.setup = event.setup;
      break;
    case 'failure_diagnosed':
      state.diagnosis = event.diagnosis;
      break;
    case 'subagent_start':
      state.start = event;
      state.phase = 'working';
      break;
    case 'message_added':
      state.turns.push(event);
      state.phase = 'working';
      if (event.kind === 'steer') state.steersTold += 1;
      break;
    case 'model_charged':
      state.charges.push(event.charge);
      break;
    case 'model_dropped':
      state.dropped ??= { model: event.model, afterStep: state.steps };
      break;
    case 'model_replied':
      recordReply(state, event);
      break;
    case 'tool_started':
      findCall(state, event.callId).target = event.target;
      break;
    case 'tool_finished': {
      const { type: _type, runId: _runId, seq: _seq, at: _at, callId, ...result } = event;
      findCall(state, callId).result = result;
      break;
    }
    case 'workspace_saved':
      state.change = event.change;
      state.proof = undefined;
      state.review = undefined;
      break;
    case 'subagent_step':
      state.savedSteps = event.step;
      break;
    case 'transcript_compacted':
      state.blanked = event.blanked;
      break;
    case 'transcript_summarised':
      state.summarised = event;
      break;
    case 'wrap_up_started':
      state.wrapUp = { ...event, afterStep: state.steps };
      break;
    case 'ending_started':
      state.ending = event;
      break;
    case 'steer_received':
      state.steers.push(event);
      break;
    case 'stop_requested':
      state.stoppedBy ??= event.by;
      break;
    case 'question_asked':
      state.questions.push({ question: event.question, askedAt: event.at });
      break;
    case 'question_answered':
      for (const asked of state.questions) {
        if (asked.question.callId === event.callId) asked.answer ??= event.answer;
      }
      break;
    case 'child_started':
      state.children.push(event);
      // A team calls no model itself, so this is its progress.
      state.crashes = 0;
      break;
    case 'team_proposed':
    case 'team_edited':
    case 'team_edit_undone':
    case 'team_revision_requested':
    case 'team_accepted':
    case 'team_expired':
    case 'team_mended':
    case 'specialist_retried':
    case 'conflict_settled':
      recordTeamEvent(state, event);
      break;
    case 'proof_finished':
      state.proof = event.proof;
      break;
    case 'review_finished':
      state.review = event.review;
      break;
    case 'subagent_end':
      state.result = event;
      break;
    case 'run_superseded':
      state.supersededBy = event.by;
      break;
    case 'decision_made':
      state.decision = { kind: event.decision, by: event.by, requestId: event.requestId };
      state.decisionProblem = undefined;
      break;
    case 'decision_carried_out':
      if (state.decision) state.decision.outcome = event;
      break;
    case 'decision_failed':
      state.decision = undefined;
      state.decisionProblem = event.problem;
      break;
  }
}

function recordReply(state: RunState, event: EventOf<'model_replied'>): void {
  const step = state.steps + 1;
  const patch = state.change?.patch ?? '';
  const calls = event.parts
    .filter((part) => part.type === 'tool-call')
    .map((request, index): Call => ({ id: `${step}.${index + 1}`, step, request, patch }));
  state.turns.push({ ...event, calls });
  state.calls.push(...calls);
  state.steps = step;
  state.crashes = 0;
  state.proof = undefined;
  state.review = undefined;
}

function findCall(state: RunState, id: string): Call {
  const call = state.calls.findLast((candidate) => candidate.id === id);
  if (!call) throw new Error(`Run ${state.id} has no call ${id}.`);
  return call;
}
