import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { deflateSync, inflateSync } from 'node:zlib';

// Git's plainest formats, a file for each object and each ref. Starting git for these would be most of a test's time.

export function writeObject(directory: string, type: string, content: Buffer): string {
  const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
  const sha = hash('sha1', object);
  const path = objectPath(directory, sha);
  mkdirSync(dirname(path), { recursive: true });
  if (!existsSync(path)) writeFileSync(path, deflateSync(object));
  return sha;
}

export function readObject(directory: string, sha: string): { type: string; content: Buffer } | undefined {
  if (!/^[0-9a-f]{40}$/.test(sha) || !existsSync(objectPath(directory, sha))) return undefined;
  const object = inflateSync(readFileSync(objectPath(directory, sha)));
  return {
    type: object.toString('latin1', 0, object.indexOf(' ')),
    content: object.subarray(object.indexOf(0) + 1),
  };
}

/** Those under a folder such as `refs/heads/`, by the rest of their names. */
export function readRefs(directory: string, prefix: string): Map<string, string> {
  const folder = join(directory, prefix);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !entry.name.endsWith('.lock'))
    .map(({ parentPath, name }) => join(parentPath, name));
  return new Map(files.sort().map((file) => [relative(folder, file), readFileSync(file, 'utf8').trim()]));
}

export function writeRef(directory: string, ref: string, sha: string | null): void {
  const path = join(directory, ref);
  // Deleted refs may have left empty folders there.
  rmSync(path, { recursive: true, force: true });
  if (sha === null) return;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `${sha}\n`);
}

function objectPath(directory: string, sha: string): string {
  return join(directory, 'objects', sha.slice(0, 2), sha.slice(2));
}
