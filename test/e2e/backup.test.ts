import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { onBothDatabases, type Place, storedSpec } from '../support/stores.ts';

const manual = readFileSync(new URL('../../docs/operating.md', import.meta.url), 'utf8');
const ACCOUNT = { id: 'installation:1', label: 'a ceiling', ceiling: 100 };

/** The manual's backup and restore commands for this database, as they are written there. */
function commandsFor({ databaseUrl }: Place) {
  const heading = databaseUrl ? 'PostgreSQL' : 'SQLite';
  return [...manual.matchAll(new RegExp(`^# ${heading}\n(.+)$`, 'gm'))].map((match) => match[1]!);
}

onBothDatabases((newPlace) => {
  it('the manual’s backup of a live server restores its runs, spending and jobs', async ({ skip }) => {
    const [before, after] = [await newPlace(), await newPlace()];
    const [backUp, restore] = commandsFor(before);
    const program = backUp!.split(' ')[0]!;
    if (spawnSync(program, ['--version']).error) skip(`${program} is not installed`);

    const live = await before.open({ server: true });
    await live.runs.create(storedSpec('r1'), [{ kind: 'run', key: 'r1' }]);
    await live.ledger().reserve({ id: 'call', runId: 'r1', accounts: [ACCOUNT], amount: 60 });

    mkdirSync(after.home);
    const run = (command: string, { home, databaseUrl }: Place) =>
      execFileSync('sh', ['-c', command], {
        cwd: after.home,
        env: { PATH: process.env.PATH, MUSTER_HOME: home, DATABASE_URL: databaseUrl },
      });
    run(backUp!, before);
    run(restore!, after);

    const restored = await after.open({ server: true });
    expect(await restored.runs.events('r1')).toEqual(await live.runs.events('r1'));
    expect(await restored.ledger().balances([ACCOUNT])).toMatchObject([{ available: 40 }]);
    const taken = Promise.withResolvers<string>();
    await restored.queue.work('run', 1, async ({ key }) => taken.resolve(key));
    expect(await taken.promise).toBe('r1');
    expect(await restored.runs.create(storedSpec('r2'), [])).toBe(true);
  });
});
