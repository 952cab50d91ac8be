import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import {
  type Environment,
  type Finding,
  openEngine,
  type Operator,
  readConfiguration,
  readOperator,
  secretsOf,
} from '@muster/engine';
import { examineApp, savedCredentials, withCredentials } from '@muster/github-app';
import { createSandbox } from '@muster/sandbox';
import { examineExtras } from '../doctor/extras.ts';
import { examineDatabase, examineGit, examineNode, examineSandbox } from '../doctor/machine.ts';
import { examineModels } from '../doctor/models.ts';
import { examine, Report } from '../doctor/report.ts';

const NO_APP: Finding = {
  subject: 'App',
  status: 'skipped',
  text: 'APP_ID is not set, so there is none to check. The terminal needs none; `muster serve` sets one up.',
};

/** Checks this machine as Muster would use it. */
export async function doctor(): Promise<void> {
  loadServerEnvironment();
  const report = new Report();
  report.add(...(await examine('Node', examineNode)), ...(await examine('git', examineGit)));
  report.add(
    ...(await examine('settings', async () =>
      examineWith(await readOperator(withCredentials(process.env)), report),
    )),
  );
  report.close();
}

async function examineWith(operator: Operator, report: Report): Promise<Finding[]> {
  const { home, env, settings } = operator;
  report.secrets = secretsOf(operator);
  const { policy } = (await readConfiguration(operator, async () => [])).settings;

  // A home of its own lets the rest be checked when the database is at fault, and a fallback would hide a broken route.
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'muster-doctor-'));
  await using engine = await openEngine({
    operator: { env, home: scratch.path, settings: { ...settings, fallbacks: {} } },
  });
  const findings = await Promise.all([
    examine('sandbox', () => examineSandbox(engine)),
    examine('extras', () => examineExtras(createSandbox({ env }))),
    examine('database', () => examineDatabase(home, serverDatabaseUrl(process.env))),
    examineModels(engine, settings, policy),
    env.APP_ID ? examine('App', () => examineApp(operator)) : [NO_APP],
  ]);

  return findings.flat();
}

/** A shell's DATABASE_URL is often a project's own, unless the App's variables stand beside it. */
function serverDatabaseUrl(env: Environment): string | undefined {
  return (env.APP_ID && env.WEBHOOK_SECRET ? env : savedCredentials(env)).DATABASE_URL;
}

/** This folder may hold any project, whose own `.env` must not choose where the person's keys are sent. */
function loadServerEnvironment(): void {
  if (!existsSync('.env') || !parseEnv(readFileSync('.env', 'utf8')).APP_ID) return;
  const isCommitted =
    spawnSync('git', ['-c', 'core.fsmonitor=', 'ls-files', '--error-unmatch', '.env']).status === 0;
  if (!isCommitted) process.loadEnvFile();
}
