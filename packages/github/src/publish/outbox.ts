import { HOUR_MS, MINUTE_MS } from '@muster/events';
import type { Bot } from '../bot.ts';
import { type Client, rateLimitWaitMs, statusOf } from '../client.ts';
import { confirmJob, jobStartedAt } from '../current-job.ts';
import { Later } from '../jobs.ts';
import type { Repo } from '../origin.ts';

/** GitHub ends any request after ten seconds. The rest is for the network, and for workers' clocks. */
const LONGEST_FLIGHT_MS = 12_000;

/** GitHub allows 80 writes a minute and 500 an hour. Lesser writes stop sooner, which leaves room for results. */
const ALLOWANCES = {
  result: { minute: 72, hour: 480 },
  progress: { minute: 36, hour: 240 },
  refusal: { minute: 18, hour: 120 },
};

export type Priority = keyof typeof ALLOWANCES;

/** The one way to write to GitHub. Throws `Later` when the installation's allowance has no room for it yet. */
export async function write<Result>(
  bot: Bot,
  { installation }: Repo,
  priority: Priority,
  send: (client: Client) => Promise<Result>,
): Promise<Result> {
  const { allowances } = bot.books;
  const key = String(installation);
  let waitMs = 0;
  await allowances.update(key, ({ writes, pausedUntil } = { writes: [], pausedUntil: 0 }) => {
    const now = Date.now();
    const recent = writes.filter((at) => at > now - HOUR_MS);
    waitMs = Math.max(pausedUntil, nextRoom(recent, priority)) - now;
    return { writes: waitMs > 0 ? recent : [...recent, now], pausedUntil };
  });
  if (waitMs > 0) throw new Later(waitMs);

  try {
    return await send(bot.app.client(installation));
  } catch (error) {
    const pauseMs = rateLimitWaitMs(error);
    if (pauseMs === undefined) throw error;
    await allowances.update(key, (known) => ({
      writes: known?.writes ?? [],
      pausedUntil: Date.now() + pauseMs,
    }));
    throw new Later(pauseMs);
  }
}

/**
 * For a write that must not be doubled or overtaken. One whose worker died, or that ended in a fault, may still
 * land. So the next with the same `subject` waits until it cannot, and until its job has looked at GitHub again.
 */
export async function writeInTurn<Result>(
  bot: Bot,
  { repo, priority, subject }: { repo: Repo; priority: Priority; subject: string },
  send: (client: Client) => Promise<Result>,
): Promise<Result> {
  const { inFlight } = bot.books;
  const key = `${repo.id}/${subject}`;
  const landsBy = (await inFlight.get(key)) ?? 0;
  if (landsBy > jobStartedAt()) throw new Later(Math.max(landsBy - Date.now(), 0));

  await confirmJob();
  return write(bot, repo, priority, async (client) => {
    await inFlight.set(key, Date.now() + LONGEST_FLIGHT_MS);
    const result = await send(client).catch(async (error: unknown) => {
      const wasTurnedDown = (statusOf(error) ?? 500) < 500;
      await (wasTurnedDown ? inFlight.delete(key) : inFlight.set(key, Date.now() + LONGEST_FLIGHT_MS));
      throw error;
    });
    await inFlight.delete(key);
    return result;
  });
}

function nextRoom(writes: number[], priority: Priority): number {
  const { minute, hour } = ALLOWANCES[priority];
  return Math.max((writes.at(-minute) ?? 0) + MINUTE_MS, (writes.at(-hour) ?? 0) + HOUR_MS);
}
