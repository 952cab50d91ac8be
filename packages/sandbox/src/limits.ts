import { execFile } from 'node:child_process';
import { readdir, readFile, statfs } from 'node:fs/promises';
import type { Limits } from './sandbox.ts';

const MEBIBYTE = 2 ** 20;

export const DEFAULT_LIMITS: Limits = {
  memoryBytes: 8192 * MEBIBYTE,
  processes: 1024,
  diskBytes: 20_480 * MEBIBYTE,
  outputBytes: 64 * MEBIBYTE,
};

/** Names the limit that has been passed, if one has. */
export type LimitCheck = () => Promise<string | undefined>;

export function mebibytes(bytes: number): string {
  return `${Math.round(bytes / MEBIBYTE)} MiB`;
}

/**
 * Measures a command through its own /proc. Resource limits would not do: root ignores the one on processes,
 * and those on memory count address space, which runtimes and sanitisers reserve by the terabyte.
 */
export async function checkProcesses(procFolder: string, limits: Limits): Promise<string | undefined> {
  const names = await readdir(procFolder).catch(() => []);
  const processes = names.filter((name) => /^\d+$/.test(name)).map((pid) => `${procFolder}/${pid}`);
  if (processes.length > limits.processes) return `the limit of ${limits.processes} processes`;

  if ((await totalBytes(processes, 'status', /^VmRSS:\s+(\d+)/m)) <= limits.memoryBytes) return undefined;
  // The quick sum counts shared pages once a process, so confirm with the slower, proportional one.
  if ((await totalBytes(processes, 'smaps_rollup', /^Pss:\s+(\d+)/m)) <= limits.memoryBytes) return undefined;
  return `the memory limit of ${mebibytes(limits.memoryBytes)}`;
}

/** Walking a checkout is slow, so it waits until the disk has lost enough space for the limit to be in reach. */
export async function watchDisk(folders: string[], limitBytes: number): Promise<LimitCheck> {
  let free = await freeBytes(folders);
  let measured = 0;
  let lostSince = 0;

  return async () => {
    const before = free;
    free = await freeBytes(folders);
    lostSince += Math.max(0, before - free);
    if (lostSince === 0 || measured + lostSince <= limitBytes) return undefined;

    const previous = measured;
    measured = await usedBytes(folders);
    lostSince = 0;
    // A command that adds nothing may go on, or nothing could ever clear the space.
    return measured > Math.max(limitBytes, previous)
      ? `the disk limit of ${mebibytes(limitBytes)}`
      : undefined;
  };
}

async function totalBytes(processes: string[], file: string, kibibytes: RegExp): Promise<number> {
  const texts = await Promise.all(
    processes.map((folder) => readFile(`${folder}/${file}`, 'utf8').catch(() => '')),
  );
  return sum(texts.map((text) => Number(kibibytes.exec(text)?.[1] ?? 0) * 1024));
}

async function freeBytes(folders: string[]): Promise<number> {
  const disks = await Promise.all(folders.map((folder) => statfs(folder)));
  return sum(disks.map((disk) => disk.bfree * disk.bsize));
}

function usedBytes(folders: string[]): Promise<number> {
  return new Promise((resolve) => {
    // du fails when a file vanishes under it, and still prints its totals.
    execFile('du', ['-sk', ...folders], { env: { PATH: '/usr/bin:/bin' } }, (_error, output) => {
      resolve(sum(output.split('\n').map((line) => (Number.parseInt(line) || 0) * 1024)));
    });
  });
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
