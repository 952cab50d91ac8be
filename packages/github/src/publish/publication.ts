import type { Publication } from '../books.ts';
import type { Bot } from '../bot.ts';
import { job } from '../jobs.ts';

export function updatePublication({ books }: Bot, runId: string, changes: Publication): Promise<Publication> {
  return books.publications.update(runId, (known) => ({ ...known, ...changes }));
}

/** For a change that is in no event of the run's, and so has sent no job of its own. */
export function publishAgain({ engine }: Bot, runId: string, delayMs?: number): Promise<void> {
  return engine.store.queue.send([job('publish', runId, delayMs)]);
}
