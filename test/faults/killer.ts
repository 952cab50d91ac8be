import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { fold } from '@muster/events';
import type { Cluster, Passing } from './cluster.ts';
import type { ServerProcess } from './server-process.ts';

/** Long enough for a restart on SQLite, and within the ten seconds that GitHub gives a request. */
const FLIGHT_MS = 6000;
/** Well within the time that Muster waits for a reply. */
const LONGEST_HOLD_MS = 60_000;
/** Reads change nothing, so a few of them stand for all. */
const MOST_READS = 8;

/** When a server dies, relative to one request. */
const MOMENTS = {
  async 'before it arrives'({ server }: Passing) {
    await server.kill();
    return undefined;
  },
  async 'while it is in flight'({ server, forward }: Passing) {
    await Promise.all([server.kill(), sleep(FLIGHT_MS)]);
    return forward();
  },
  async 'before its reply'({ server, forward }: Passing) {
    await forward();
    await server.kill();
    return undefined;
  },
  async 'just after its reply'({ server, forward }: Passing, delayMs: number) {
    const reply = await forward();
    setTimeout(() => void server.kill(), delayMs);
    return reply;
  },
};
type Moment = keyof typeof MOMENTS;

/**
 * Kills servers with SIGKILL, once at each moment of each kind of request that `isWanted`.
 * The seed picks the order of the moments, and how many requests a new server is let make first.
 */
export function startKilling(cluster: Cluster, seed: number, isWanted: (kind: string) => boolean) {
  const points: { kind: string; moment: Moment }[] = [];
  const served = new Map<ServerProcess, number>();
  const doomed = new Set<ServerProcess>();
  const strikes: Promise<unknown>[] = [];
  const below = (limit: number, ...position: unknown[]) =>
    Number.parseInt(hash('sha256', JSON.stringify([seed, position])).slice(0, 8), 16) % limit;

  function nextMoment({ server, kind }: Passing, except?: Moment): Moment | undefined {
    const hasHadItsTurn = (served.get(server) ?? 0) > 2 + below(8, points.length);
    if (!server.isUp || doomed.has(server) || !hasHadItsTurn || !isWanted(kind)) return undefined;
    if (isRead(kind) && points.filter((point) => isRead(point.kind)).length >= MOST_READS) return undefined;
    const left = momentsOf(kind).filter(
      (moment) =>
        moment !== except && !points.some((point) => point.kind === kind && point.moment === moment),
    );
    return left[below(left.length, kind)];
  }

  cluster.intercept(async (passing) => {
    const { server, kind, forward } = passing;
    served.set(server, (served.get(server) ?? 0) + 1);
    if (!nextMoment(passing)) return forward();

    const askedAt = performance.now();
    const isSafe = await untilSafe(cluster, isWrite(kind) ? LONGEST_HOLD_MS : 0);
    // GitHub never lets a request land long after it was sent, so nor may one that was held here.
    const wasHeld = performance.now() - askedAt > 1000;
    if (wasHeld && (!server.isUp || doomed.has(server))) return undefined;
    // Asked again, since another request may have taken this point meanwhile.
    const moment = isSafe && nextMoment(passing, wasHeld ? 'while it is in flight' : undefined);
    if (!moment) return forward();

    doomed.add(server);
    points.push({ kind, moment });
    const strike = MOMENTS[moment](passing, below(kind.startsWith('model') ? 80 : 10, kind));
    strikes.push(strike, server.exited);
    return strike;
  });

  return { points, landed: () => Promise.all(strikes) };
}

function momentsOf(kind: string): Moment[] {
  if (isRead(kind) || /git\/trees|reactions/.test(kind)) return ['before its reply'];
  if (kind.startsWith('webhook'))
    return kind.includes('issue_comment') ? ['before its reply', 'just after its reply'] : [];
  if (kind.startsWith('model')) return ['before its reply', 'just after its reply'];
  return ['before it arrives', 'while it is in flight', 'before its reply', 'just after its reply'];
}

function isRead(kind: string) {
  return /^GET |graphql|access_tokens|attempts/.test(kind);
}

function isWrite(kind: string) {
  return !isRead(kind) && !/^(model|webhook)/.test(kind);
}

/** No run waits for a write, so one can be held until its kill can be made, rather than wasted. */
async function untilSafe(cluster: Cluster, patienceMs: number) {
  const deadline = performance.now() + patienceMs;
  while (await isAnyRunNearItsLimit(cluster)) {
    if (performance.now() >= deadline) return false;
    await sleep(250);
  }
  return true;
}

/** Five deaths without progress end a run, rightly, and that has a test of its own. */
async function isAnyRunNearItsLimit({ store }: Cluster) {
  const rows = await store.runs.list({ statuses: ['running'] });
  const states = await Promise.all(rows.map(async ({ id }) => fold(await store.runs.events(id))));
  return states.some(
    ({ crashes, calls }) =>
      crashes + calls.filter(({ result }) => result?.outcome === 'interrupted').length >= 3,
  );
}
