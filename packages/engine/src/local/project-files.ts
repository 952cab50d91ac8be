import { existsSync } from 'node:fs';
import { readFile, realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { MusterError } from '@muster/events';
import { type AgentFile, MAX_AGENT_FILE_BYTES, readAgentFolder, stripHeader } from '@muster/registry';
import { contains } from '@muster/sandbox';
import type { FileReader, Operator } from '../configuration.ts';

/** The top of the git checkout that holds a folder, or the folder itself outside one. */
export function projectRoot(directory: string, from: string = resolve(directory)): string {
  if (existsSync(join(from, '.git'))) return from;
  return dirname(from) === from ? resolve(directory) : projectRoot(directory, dirname(from));
}

export function readerOf(root: string): FileReader {
  return async (paths) => {
    const files = await Promise.all(paths.map((path) => filesAt(resolve(root, path))));
    return files.flat().map((file) => ({ ...file, path: relative(root, file.path) }));
  };
}

/** The text to append to a system prompt. Its place is checked so that no private file is sent to a provider by mistake. */
export async function readInstructions({ home }: Operator, root: string, path: string): Promise<string> {
  const [file] = existsSync(path) && (await stat(path)).isFile() ? await filesAt(await realpath(path)) : [];
  if (!file) throw new MusterError(`There is no instructions file at ${path}.`);

  const shared = [home, join(homedir(), '.claude')].flatMap((base) => [
    join(base, 'agents'),
    join(base, 'skills'),
  ]);
  const allowed = await Promise.all(
    [root, ...shared].filter((folder) => existsSync(folder)).map((folder) => realpath(folder)),
  );
  if (!allowed.some((folder) => contains(folder, file.path))) {
    throw new MusterError(
      `${path} is outside the project. Move it there, or to ${join(home, 'agents')} or ${join(home, 'skills')}.`,
    );
  }
  if (!file.content) throw new MusterError(`${path} is over the limit of 256 KB.`);
  if (file.content.includes(0)) throw new MusterError(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return stripHeader(new TextDecoder().decode(file.content));
}

async function filesAt(path: string): Promise<AgentFile[]> {
  if (!existsSync(path)) return [];
  const found = await stat(path);
  if (found.isDirectory()) return readAgentFolder(path);
  return [
    {
      path,
      bytes: found.size,
      content: found.size > MAX_AGENT_FILE_BYTES ? undefined : await readFile(path),
    },
  ];
}
