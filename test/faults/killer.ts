import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { fold } from '@muster/events';
import type { Cluster, Passing } from './cluster.ts';
import type { ServerProcess } from './server-process.ts';

/** Long enough for a restart on SQLite, and within the ten seconds that GitHub gives a request. */
const FLIGHT_MS = 6000;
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
 * Kills servers with SIGKILL, once at each moment of each kind of request, until `isEnough`.
 * The seed picks the order of the moments, and how many requests a new server is let make first.
 */
export function startKilling(cluster: Cluster, seed: number, isEnough: () => boolean) {
  const points: { kind: string; moment: Moment }[] = [];
  const served = new Map<ServerProcess, number>();
  const doomed = new Set<ServerProcess>();
  const strikes: Promise<unknown>[] = [];
  const below = (limit: number, ...position: unknown[]) =>
    Number.parseInt(hash('sha256', JSON.stringify([seed, position])).slice(0, 8), 16) % limit;

  function nextMoment({ server, kind }: Passing): Moment | undefined {
    const hasHadItsTurn = (served.get(server) ?? 0) > 2 + below(8, points.length);
    if (!server.isUp || doomed.has(server) || !hasHadItsTurn || isEnough()) return undefined;
    if (isRead(kind) && points.filter((point) => isRead(point.kind)).length >= MOST_READS) return undefined;
    const left = momentsOf(kind).filter(
      (moment) => !points.some((point) => point.kind === kind && point.moment === moment),
    );
    return left[below(left.length, kind)];
  }

  cluster.intercept(async (passing) => {
    const { server, kind, forward } = passing;
    served.set(server, (served.get(server) ?? 0) + 1);
    // Asked again after the wait, during which another request may have doomed this server.
    const moment = nextMoment(passing) && !(await isAnyRunNearItsLimit(cluster)) && nextMoment(passing);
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
  if (isRead(kind) || kind.includes('/git/trees')) return ['before its reply'];
  if (kind.startsWith('webhook'))
    return kind.includes('issue_comment') ? ['before its reply', 'just after its reply'] : [];
  if (kind.startsWith('model')) return ['before its reply', 'just after its reply'];
  return ['before it arrives', 'while it is in flight', 'before its reply', 'just after its reply'];
}

function isRead(kind: string) {
  return /^GET |graphql|access_tokens|attempts/.test(kind);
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
