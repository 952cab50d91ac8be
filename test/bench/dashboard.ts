// Times the dashboard's routes over HTTP with many runs stored: node test/bench/dashboard.ts [sqlite|postgres] [runs]
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { DAY_MS } from '@muster/events';
import { startApp } from '../support/app.ts';
import { dashboardEnv, signIn } from '../support/dashboard.ts';
import { storePastRun } from '../support/past-runs.ts';
import { queryPostgres, startPostgres } from '../support/postgres.ts';

const DAYS = 90;
const REPOSITORIES = 10;
const PEOPLE = 41;
const REPEATS = 9;
const MOST_MS = 200;

const [database = 'sqlite', count = '100000'] = process.argv.slice(2);
const postgres = database === 'postgres' ? await startPostgres() : undefined;
const databaseUrl = await postgres?.createDatabase();
const app = await startApp({ env: { ...(await dashboardEnv()), DATABASE_URL: databaseUrl } });
try {
  const keys = Array.from({ length: REPOSITORIES }, (_, index) => {
    return `github-${app.github.createRepository({ name: `shop-${index}`, files: { 'README.md': 'Shop.' } }).id}`;
  });
  await fill(keys, Number(count));

  const caller = await signIn(app.url(), 'maintainer');
  const paths = [
    '/runs',
    `/runs?project=${keys[0]}`,
    '/runs?before=500',
    '/runs?state=attention',
    '/runs?state=failed',
    '/runs?agent=verifier&person=person-7',
    '/runs?search=coupon',
    '/runs?search=coupon+nowhere',
    '/runs?person=nobody',
    '/overview',
    '/names',
    '/spend?days=30',
    '/spend?days=90',
  ];
  for (const path of paths) {
    const times = await timed(async () => {
      const reply = await caller.get(path);
      if (!reply.ok) throw new Error(`${path} answered ${reply.status}.`);
      await reply.text();
    });
    console.log(`${times.median.toFixed(0).padStart(5)} ms (slowest ${times.slowest.toFixed(0)})  ${path}`);
    if (times.median > MOST_MS) process.exitCode = 1;
  }
} finally {
  await app.close();
  await postgres?.stop();
}

/** One day's runs are written through the store. SQL then copies them to the later days, which is far quicker. */
async function fill(keys: string[], runs: number) {
  const daily = Math.ceil(runs / DAYS);
  const started = performance.now();
  for (let number = 0; number < daily; number += 1) {
    const repository = keys[Math.floor(number / 7) % keys.length]!;
    await storePastRun(app.bot().engine.store, number, repository, `person-${number % PEOPLE}`);
  }
  const each = (performance.now() - started) / daily / 2;

  const days = `with recursive days (n) as (select 1 union all select n + 1 from days where n < ${DAYS - 1})`;
  const kept = `agent, role, thread, repository, status, last_seq, lease, updated_at, person, model, thinking,
    day_ceiling, cost, reason, ended_at, has_change, settled, decision, search, task, output`;
  const statements = `
    update runs set created_at = created_at - ${(DAYS - 1) * DAY_MS};
    update tallies set day = day - ${DAYS - 1};
    ${days} insert into runs (id, created_at, ${kept})
      select id || '-' || n, created_at + cast(n as bigint) * ${DAY_MS}, ${kept} from runs, days order by n, position;
    update runs set family = position;
    ${days} insert into events (run_id, seq, at, body) select run_id || '-' || n, seq, at, body from events, days;
    ${days} insert into tallies select dimension, day + n, repository, name, cost, fresh, cache_read, cache_write,
      output, runs, changes, applied from tallies, days;`;
  // PostgreSQL's autovacuum would have analysed tables that grew over months.
  if (databaseUrl) await queryPostgres(databaseUrl, `${statements} analyze`);
  else {
    const file = new DatabaseSync(join(app.home, 'muster.db'));
    file.exec(statements);
    file.close();
  }
  console.log(`${daily * DAYS} runs on ${database}. A write took ${each.toFixed(2)} ms.`);
}

async function timed(work: () => Promise<void>) {
  const times: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat += 1) {
    const started = performance.now();
    await work();
    times.push(performance.now() - started);
  }
  times.sort((first, second) => first - second);
  return { median: times[Math.floor(REPEATS / 2)]!, slowest: times.at(-1)! };
}
