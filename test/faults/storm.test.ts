import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '@muster/github-app';
import { expect, test } from 'vitest';
import {
  billFor,
  expectAnsweredOnce,
  expectNoSavedCallRepeated,
  expectWithinCeilings,
  type ModelCall,
} from './audit.ts';
import { type Cluster, openCluster } from './cluster.ts';
import { startKilling } from './killer.ts';
import { OPERATOR, OWNERS, STORIES, storyteller } from './stories.ts';
import { TILL } from './till.ts';

const SEED = Number(process.env.SEED ?? 1);
const LEAST_KILLS = 50;
const MOST_STORIES = 60;
/** These make few kinds of request. Two that spend are enough to reach the day's ceiling. */
const TOLD_TWICE = new Set(['ask', 'spend']);
const DAILY_COST = 0.7;
/** The killing goes on until it has reached a run, a team and both kinds of Apply. */
const MUST_BE_STRUCK = [
  /model: agent/,
  /model: specialist/,
  /POST \/check-runs/,
  /PATCH \/git\/refs\/heads\/(?!muster)/,
  /POST \/pulls/,
];
/** These come last, when the kills would otherwise be used up. */
const APPLYING = /PATCH \/git\/refs\/heads\/(?!muster)|POST \/pulls|\(applied\)/;
const ROLES = { SQLite: [undefined], PostgreSQL: ['web', 'worker', 'worker', 'worker'] } as const;

test.concurrent.for(['SQLite', 'PostgreSQL'] as const)(
  'on %s, nothing is lost or doubled however servers die and GitHub fails',
  async (database, context) => {
    const calls: ModelCall[] = [];
    const cluster = await openCluster(context, {
      database,
      seed: SEED,
      operator: OPERATOR,
      script(request) {
        calls.push({ request, at: Date.now() });
        return storyteller(request);
      },
    });
    // A clean exit saves Node's compiled code, which makes every later start quicker.
    await (await cluster.start()).terminate();

    const faults = disturb(cluster);
    let isOver = false;
    const unstruck = (): RegExp[] =>
      MUST_BE_STRUCK.filter((wanted) => !points.some(({ kind }) => wanted.test(kind)));
    const isEnough = (): boolean => points.length >= LEAST_KILLS && unstruck().length === 0;
    const isWanted = (kind: string): boolean =>
      !isOver &&
      (points.length < LEAST_KILLS || [APPLYING, ...unstruck()].some((wanted) => wanted.test(kind)));
    const { points, landed } = startKilling(cluster, SEED, isWanted);
    const told = await Promise.race([
      tellStories(cluster, isEnough),
      ...ROLES[database].map((role) => keepRunning(cluster, role)),
      restartForMissedWebhooks(cluster),
    ]);
    isOver = true;
    cluster.github.faults.clear();
    await landed();
    await cluster.idle();

    expect(isEnough(), 'enough kills').toBe(true);
    const trees = await cluster.trees();
    expect(trees.map(({ state }) => state.spec.task).toSorted()).toEqual(
      told.map(({ tag }) => tag).toSorted(),
    );
    for (const { tag, repository, thread, verify } of told) {
      expectAnsweredOnce(repository, thread, tag);
      verify();
    }
    const saved = await expectNoSavedCallRepeated(cluster, trees, calls);
    await expectWithinCeilings(cluster, trees, calls);
    expect(billFor(calls)).toBeLessThanOrEqual(DAILY_COST * 1e6);
    expect(cluster.github.breaches).toEqual([]);

    const hits = Object.entries(faults).map(([name, { hits }]) => `${hits} ${name}`);
    console.log(
      `${database}, seed ${SEED}: ${points.length} kills at ${new Set(points.map(({ kind }) => kind)).size} kinds of request; ` +
        `${told.length} mentions answered once; ${saved} model calls saved, none repeated, and ${calls.length - saved} lost unsaved.\n` +
        `  GitHub's faults: ${hits.join(', ')}.`,
    );
  },
);

function disturb({ github: { faults } }: Cluster) {
  const match = /\/repos\/|git fetch|graphql/;
  return {
    '502s': faults.fail(502, { match, rate: 0.02 }),
    '403s': faults.fail(403, { match: /\/repos\//, rate: 0.01 }),
    '429s': faults.fail(429, { match: /\/repos\//, rate: 0.01 }),
    'lost replies': faults.loseReply({ match, rate: 0.01 }),
    'dropped deliveries': faults.dropDelivery({ match: /issue_comment/, rate: 0.1 }),
    'repeated deliveries': faults.repeatDelivery({ rate: 0.2 }),
    'delayed deliveries': faults.delayDelivery(2000, { rate: 0.2 }),
  };
}

/** Each kind of story at once, and each again until the killing is over. Those that spend share one day's ceiling. */
async function tellStories(cluster: Cluster, isEnough: () => boolean) {
  const { github } = cluster;
  const purse = github.createRepository({
    owner: OWNERS[0],
    files: { ...TILL, '.github/muster.yml': `daily_cost: ${DAILY_COST}` },
  });
  let count = 0;
  const lanes = Object.entries(STORIES).map(async ([name, story]) => {
    const told = [];
    do {
      count += 1;
      const tag = `story-${name}-${count}`;
      const owner = OWNERS[count % OWNERS.length];
      const repository = name === 'spend' ? purse : github.createRepository({ owner, files: TILL });
      told.push({ tag, repository, ...(await story(cluster, repository, tag)) });
    } while (TOLD_TWICE.has(name) ? told.length < 2 : !isEnough() && count < MOST_STORIES);
    return told;
  });
  return (await Promise.all(lanes)).flat();
}

/** As a service manager would, except that an exit which nobody asked for fails the test. */
async function keepRunning(cluster: Cluster, role: Role | undefined): Promise<never> {
  for (;;) {
    const server = await cluster.start(role);
    const code = await server.exited;
    if (server.isUp || code)
      throw new Error(`A server exited with ${code}:\n${server.log.slice(-20).join('\n')}`);
  }
}

/**
 * A server asks for missed webhooks at its start and every five minutes. SIGTERM saves that wait. It is sent only
 * when no run is at work, or on a slow machine none would ever get through a step.
 */
async function restartForMissedWebhooks({ github, servers, store, closing }: Cluster): Promise<never> {
  const latestWorker = () => servers.findLast(({ role }) => role !== 'web');
  const missed = () => {
    const accepted = new Set(github.deliveries.filter(({ status }) => status < 300).map(({ guid }) => guid));
    return github.deliveries.filter(
      ({ name, guid, payload }) =>
        name === 'issue_comment' &&
        !accepted.has(guid) &&
        !('sender' in payload && JSON.stringify(payload.sender).includes('[bot]')),
    );
  };
  for (;;) {
    const [worker, requests] = [latestWorker(), github.requests.length];
    const wasUp = worker?.isUp;
    await sleep(3000, undefined, { signal: closing });
    const isQuiet =
      github.requests.slice(requests).every(({ path }) => path.includes('graphql')) &&
      (await store.runs.list({ statuses: ['queued', 'running'] })).length === 0;
    if (wasUp && worker.isUp && isQuiet && missed().length > 0) await worker.terminate();
  }
}
