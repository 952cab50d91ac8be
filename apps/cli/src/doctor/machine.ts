import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Engine } from '@muster/engine';
import { messageOf, MusterError } from '@muster/events';
import { openStore } from '@muster/store';
import { z } from 'zod';

export async function examineNode(): Promise<string> {
  return atLeast('26', process.versions.node, 'Install a newer Node.');
}

export async function examineGit(): Promise<string> {
  const { stdout } = await promisify(execFile)('git', ['--version']).catch(() => {
    throw new MusterError('It cannot be run. Install git, and put it on the PATH.');
  });
  return atLeast('2.39', /\d[\d.]*\d/.exec(stdout)?.[0] ?? '0', 'Install a newer git.');
}

export async function examineSandbox(engine: Engine): Promise<string> {
  const problem = await engine.shellProblem();
  if (problem) throw new MusterError(problem);
  return 'A command ran, and reached neither a file nor a port outside it.';
}

/** Opens it as Muster would, and writes to it. */
export async function examineDatabase(home: string, databaseUrl: string | undefined): Promise<string> {
  try {
    await using store = await openStore({ home, databaseUrl });
    const probes = store.records('doctor', z.number());
    await probes.set('probe', Date.now());
    await probes.delete('probe');
  } catch (error) {
    if (error instanceof MusterError || databaseUrl) throw error;
    throw new MusterError(
      `${messageOf(error)}. Check that you may write to ${home} and that its disk has room, or set MUSTER_HOME to another folder.`,
    );
  }
  return `${databaseUrl ? 'PostgreSQL, at DATABASE_URL,' : `SQLite, in ${home},`} took a write.`;
}

function atLeast(least: string, version: string, remedy: string): string {
  if (version.localeCompare(least, 'en', { numeric: true }) >= 0) return version;
  throw new MusterError(`${version} is too old: Muster needs ${least}. ${remedy}`);
}
