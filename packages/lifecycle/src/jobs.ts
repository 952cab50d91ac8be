import { type EventBody, rootIdOf, type RunSpec } from '@muster/events';
import type { Job } from '@muster/store';
import type { Host } from './host.ts';

export const RUN_JOB = 'run';
export const STOP_JOB = 'stop';

const URGENT = new Set<EventBody['type']>([
  'run_queued',
  'question_asked',
  'question_answered',
  'team_proposed',
  'team_edited',
  'team_edit_undone',
  'team_revision_requested',
  'team_accepted',
  'run_superseded',
  'decision_made',
  'decision_carried_out',
  'decision_failed',
]);

export function runJob(id: string, { source }: RunSpec): Job {
  return { kind: RUN_JOB, key: id, group: source.repository };
}

/** Ends a stopped run that no worker holds, without waiting behind other runs for one. */
export function stopJob({ id }: Pick<RunSpec, 'id'>): Job {
  return { kind: STOP_JOB, key: id };
}

/** What must follow from these events. Stored with them, so that no crash can come between. */
export function jobsAfter(host: Host, spec: RunSpec, events: EventBody[]): Job[] {
  const [parent] = spec.ancestors;
  const root = { id: rootIdOf(spec), repository: spec.source.repository };
  const ended = events.some(({ type }) => type === 'subagent_end');
  const waiting = events.find((event) => event.type === 'run_waiting');
  const urgent = (ended && !parent) || events.some(({ type }) => URGENT.has(type));
  return [
    ...host.announce(root, urgent),
    ...(ended && parent ? [runJob(parent.id, spec), stopJob(parent)] : []),
    ...(waiting?.on === 'worker' ? [{ ...runJob(spec.id, spec), delayMs: waiting.delayMs }] : []),
  ];
}
