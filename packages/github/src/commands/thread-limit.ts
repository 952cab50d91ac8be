import { formatUtc, HOUR_MS, MINUTE_MS, MusterError } from '@muster/events';
import type { Bot } from '../bot.ts';
import { type Thread, threadKey } from '../origin.ts';

const MOST_RUNS_AN_HOUR = 20;

/** Its message is the same until there is room again, so it can be said once. */
export class ThreadIsFull extends MusterError {}

/** Bots are ignored, but one with a person's token looks like that person, and may answer every result with a command. */
export async function requireRoomIn({ engine }: Bot, thread: Thread, id: string): Promise<void> {
  const runs = await engine.store.runs.list({
    thread: threadKey(thread),
    parent: null,
    limit: MOST_RUNS_AN_HOUR,
  });
  const oldest = runs[MOST_RUNS_AN_HOUR - 1];
  if (!oldest || runs.some((run) => run.id === id)) return;
  const opensAt = oldest.createdAt + HOUR_MS;
  if (opensAt <= Date.now()) return;

  throw new ThreadIsFull(
    `This thread has started ${MOST_RUNS_AN_HOUR} runs in an hour, which is the most that it may, in case bots are answering each other. Nothing more starts here until ${formatUtc(opensAt + MINUTE_MS)}.`,
  );
}
