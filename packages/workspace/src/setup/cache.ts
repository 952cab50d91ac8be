import { hash, randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, DAY_MS, type SetupReport } from '@muster/events';
import { removeFolder } from '@muster/sandbox';

const FAILURE_KEPT_MS = 60_000;
const LOCK_POLL_MS = 50;
const UNFINISHED_KEPT_MS = DAY_MS;

/** What an install left in its folder, under `checkout/` and `home/`. */
export interface Outcome {
  hosts: string[];
  layers: { path: string; copied: boolean }[];
  /** In base64. */
  lockfiles: { path: string; content: string }[];
  failure?: SetupReport['failure'];
}

export interface Entry extends Outcome {
  folder: string;
  isNew: boolean;
}

export interface CacheRequest {
  repository: string;
  inputs: unknown;
  signal: AbortSignal;
  /** Fills an empty folder, which is kept if it resolves. */
  make(folder: string): Promise<Outcome>;
}

/** One caller makes an entry while the others, in any process, wait for it. It appears whole or not at all. */
export async function cached(root: string, request: CacheRequest): Promise<Entry> {
  const parent = join(root, digest(request.repository));
  const folder = join(parent, digest(request.inputs));
  const existing = await read(folder);
  if (existing) return existing;

  await mkdir(parent, { recursive: true, mode: 0o700 });
  const unlock = await lock(folder, request.signal);
  const staging = `${folder}.${randomUUID()}`;
  try {
    const awaited = await read(folder);
    if (awaited) return awaited;

    await mkdir(staging);
    const outcome = await request.make(staging);
    await writeFile(join(staging, 'outcome.json'), JSON.stringify(outcome));
    // Another process may have taken over a lock that this one was too slow to refresh.
    const overtaken = await read(folder);
    if (overtaken) return overtaken;
    await discard(folder);
    await rename(staging, folder);
    return { ...outcome, folder, isNew: true };
  } finally {
    await removeFolder(staging);
    await unlock();
  }
}

export async function sweepCache(root: string, olderThanMs: number): Promise<void> {
  for (const parent of await readdir(root).catch(() => [])) {
    for (const name of await readdir(join(root, parent)).catch(() => [])) {
      const folder = join(root, parent, name);
      const keptMs = name.includes('.') ? UNFINISHED_KEPT_MS : olderThanMs;
      if ((await ageOf(folder)) >= keptMs) await discard(folder);
    }
  }
}

export function forgetRepository(root: string, repository: string): Promise<void> {
  return removeFolder(join(root, digest(repository)));
}

async function read(folder: string): Promise<Entry | undefined> {
  const path = join(folder, 'outcome.json');
  const text = await readFile(path, 'utf8').catch(() => undefined);
  if (!text) return undefined;

  const outcome = JSON.parse(text) as Outcome;
  if (outcome.failure && (await ageOf(path)) > FAILURE_KEPT_MS) return undefined;
  await utimes(folder, new Date(), new Date());
  return { ...outcome, folder, isNew: false };
}

async function lock(folder: string, signal: AbortSignal): Promise<() => Promise<void>> {
  const { default: lockfile } = await import('proper-lockfile');
  for (;;) {
    signal.throwIfAborted();
    try {
      const release = await lockfile.lock(folder, { realpath: false, onCompromised: () => undefined });
      return () => release().catch(() => undefined);
    } catch (error) {
      if (codeOf(error) !== 'ELOCKED') throw error;
      await sleep(LOCK_POLL_MS);
    }
  }
}

/** Renames first, so that nobody finds half an entry. */
async function discard(folder: string): Promise<void> {
  const doomed = `${folder}.${randomUUID().slice(0, 8)}`;
  await rename(folder, doomed).catch(() => undefined);
  await removeFolder(doomed);
}

async function ageOf(path: string): Promise<number> {
  const found = await stat(path).catch(() => undefined);
  return Math.max(0, Date.now() - (found?.mtimeMs ?? 0));
}

function digest(value: unknown): string {
  return hash('sha256', JSON.stringify(value)).slice(0, 32);
}
