import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, globSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import pg from 'pg';

export interface Postgres {
  /** Makes an empty database and returns its URL. */
  createDatabase(): Promise<string>;
  stop(): Promise<void>;
}

const binaries = findBinaries();

/** For `describe.skipIf`. CI never skips: there, a missing PostgreSQL fails the tests. */
export const skipPostgres = binaries === undefined && !process.env.CI;
if (skipPostgres)
  process.stderr.write('PostgreSQL is not installed, so the tests that need it are skipped.\n');

/** Starts a real server in a temporary folder. It listens on a socket there, and on no port. */
export async function startPostgres(): Promise<Postgres> {
  if (!binaries)
    throw new Error("PostgreSQL is not installed. Install Debian's or conda-forge's `postgresql`.");

  const folder = mkdtempSync(join(tmpdir(), 'muster-postgres-'));
  const user = serverUser();
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { LC_ALL: 'C' } };
  const data = join(folder, 'data');

  const initdbFlags = ['--username=muster', '--auth=trust', '--encoding=UTF8', '--no-sync'];
  execFileSync(join(binaries, 'initdb'), [...initdbFlags, data], options);
  const flags = ['-D', data, '-k', folder, '-c', 'listen_addresses=', '-c', 'max_connections=300'];
  const server = spawn(join(binaries, 'postgres'), flags, {
    ...options,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(server, 'exit');
  const shutDown = () => server.kill('SIGQUIT');
  process.once('exit', shutDown);

  await new Promise<void>((resolve, reject) => {
    let log = '';
    server.stderr.on('data', (chunk) => {
      log += chunk;
      if (log.includes('ready to accept connections')) resolve();
    });
    exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject);
  });

  const urlOf = (database: string) => `postgres://muster@/${database}?host=${encodeURIComponent(folder)}`;
  return {
    async createDatabase() {
      const name = `test_${randomUUID().replaceAll('-', '')}`;
      await queryPostgres(urlOf('postgres'), `create database ${name}`);
      return urlOf(name);
    },
    async stop() {
      process.off('exit', shutDown);
      shutDown();
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

export async function queryPostgres(url: string, statement: string): Promise<unknown[]> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(statement)).rows;
  } finally {
    await client.end();
  }
}

/** Debian keeps the server off PATH; conda-forge puts it there. */
function findBinaries(): string | undefined {
  const debian = globSync('/usr/lib/postgresql/*/bin/initdb').map(dirname);
  const path = (process.env.PATH ?? '').split(delimiter);
  return [...debian, ...path].find((folder) => existsSync(join(folder, 'initdb')));
}

/** PostgreSQL refuses to run as root. */
function serverUser(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}
