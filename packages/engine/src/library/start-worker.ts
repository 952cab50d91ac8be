import { z } from 'zod';
import { closeProject, workOn } from '../local/open-project.ts';
import type { Worker, WorkerOptions } from './api.ts';
import { checked } from './definitions.ts';
import { openLibrary, workerOptionsShape } from './open-library.ts';

const optionsSchema = z
  .strictObject(workerOptionsShape)
  .partial()
  .extend({ queue: z.string().min(1) });

/** Carries out the runs of every `createMuster({ isolation: { queue } })` that has the same PostgreSQL URL. */
export async function startWorker(options: WorkerOptions & { queue: string }): Promise<Worker> {
  checked(optionsSchema, options, 'The options');
  const { project } = await openLibrary(options, options.queue);
  await workOn(project);
  const close = (): Promise<void> => closeProject(project);
  return { close, [Symbol.asyncDispose]: close };
}
