import { type Change, type RunSpec, type RunState, unlessEmpty } from '@muster/events';
import { jobsAfter, runJob } from '../jobs.ts';
import { amend, findRun, readRun } from '../logs.ts';
import { planRun, type RunRequest } from './plan-run.ts';
import type { Services } from '../services.ts';

/** Queues a run, as a follow-up when it `follows` a finished one. Safe to repeat with the same id. */
export async function start(services: Services, request: RunRequest, follows?: string): Promise<RunSpec> {
  const { store, models } = services;
  const existing = await findRun(store, request.id);
  if (existing) return existing.spec;

  let spec = planRun(models, request, follows !== undefined);
  if (follows) {
    // Before its work is taken over, so that an Apply racing with this either wins or is void.
    await amend(services, follows, (state) =>
      state.supersededBy ? undefined : { events: [{ type: 'run_superseded', by: request.id }] },
    );
    const previous = await readRun(store, follows);
    const { decision } = previous;
    // A twin's last turn may have been as a child, with its parent's branch and files.
    const isOwn = previous.spec.role !== 'child';
    spec = {
      ...spec,
      follows,
      // A branch that was kept is the person's: the work goes on from it, on another.
      ...(isOwn && !decision && { branch: previous.spec.branch }),
      ...(isOwn && (!decision || decision.kind === 'keep') && { startFrom: workLeftBy(previous) }),
    };
  }
  await queueRun(services, spec);
  return spec;
}

export async function queueRun({ store, host }: Services, spec: RunSpec): Promise<void> {
  await store.runs.create(spec, [
    runJob(spec.id, spec),
    ...jobsAfter(host, spec, [{ type: 'run_queued', spec }]),
  ]);
}

/** A run that never started still holds the work that it was given. */
export function workLeftBy({ start, change, spec }: RunState): Change | undefined {
  return unlessEmpty(start ? change : spec.startFrom);
}
