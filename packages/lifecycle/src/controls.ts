import { type Answer, type Decision, type EventOf, isUndecided, openQuestion } from '@muster/events';
import { runJob, stopJob } from './jobs.ts';
import { amend, readRun } from './logs.ts';
import type { Services } from './services.ts';

/** Stops a run and all that it started. False when it had already ended. */
export async function stop(services: Services, id: string, by: string): Promise<boolean> {
  await amend(services, id, (state) => {
    if (state.result || state.stoppedBy) return undefined;
    // A worker that holds the run hears of this through its log.
    const jobs = state.status === 'running' ? [] : [stopJob(state.spec)];
    return { events: [{ type: 'stop_requested', by }], jobs };
  });
  const state = await readRun(services.store, id);
  await Promise.all(state.children.map(({ childId }) => stop(services, childId, by)));
  return state.stoppedBy !== undefined;
}

/** False when the run has ended, or is ending and will take no more steps. */
export async function steer(
  services: Services,
  id: string,
  message: Omit<EventOf<'steer_received'>, 'type'>,
): Promise<boolean> {
  let wasHeardBefore = false;
  const isHeard = await amend(services, id, (state) => {
    wasHeardBefore = state.steers.some(({ requestId }) => requestId === message.requestId);
    if (wasHeardBefore || state.result || state.wrapUp || state.stoppedBy) return undefined;
    return { events: [{ type: 'steer_received', ...message }] };
  });
  return isHeard || wasHeardBefore;
}

/** The first answer to a question is the one that counts. */
export function answer(services: Services, id: string, callId: string, reply: Answer): Promise<boolean> {
  return amend(services, id, (state) => {
    if (openQuestion(state)?.callId !== callId) return undefined;
    return { events: [{ type: 'question_answered', callId, answer: reply }], jobs: [runJob(id, state.spec)] };
  });
}

/** Of any number of racing decisions on a change, one is taken. The host carries it out. */
export function decide(
  services: Services,
  id: string,
  decision: Decision,
  by: string,
  requestId?: string,
): Promise<boolean> {
  return amend(services, id, (state) => {
    if (!isUndecided(state) || state.decision?.kind === decision) return undefined;
    return { events: [{ type: 'decision_made', decision, by, requestId }] };
  });
}

/** Records how the host got on with a decision. */
export async function settleDecision(
  services: Services,
  id: string,
  outcome: EventOf<'decision_carried_out' | 'decision_failed'>,
): Promise<void> {
  await amend(services, id, ({ decision }) =>
    decision && !decision.outcome ? { events: [outcome] } : undefined,
  );
}
