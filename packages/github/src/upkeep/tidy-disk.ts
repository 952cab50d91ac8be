import { setTimeout as sleep } from 'node:timers/promises';
import type { Bot } from '../bot.ts';
import { repositoryKey } from '../origin.ts';

const EVERY_MS = 10 * 60_000;

/** Each worker has a disk of its own, so this is a timer in each and not a job that one of them takes. */
export function keepDiskTidy(bot: Bot): AsyncDisposable {
  const stopping = new AbortController();

  async function repeat(): Promise<void> {
    while (!stopping.signal.aborted) {
      await tidy(bot).catch((err: unknown) => bot.app.log.error({ err }, 'Could not tidy the disk.'));
      await sleep(EVERY_MS, undefined, { signal: stopping.signal, ref: false }).catch(() => undefined);
    }
  }

  const repeating = repeat();
  return {
    [Symbol.asyncDispose]() {
      stopping.abort();
      return repeating;
    },
  };
}

async function tidy({ books, engine: { workspaces } }: Bot): Promise<void> {
  for (const { key, value } of await books.departures.list('')) {
    if (value.isCleared) await workspaces.forget(repositoryKey({ id: Number(key) }));
  }
  await workspaces.sweep();
}
