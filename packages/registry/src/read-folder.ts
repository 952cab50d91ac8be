import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, extname, join, sep } from 'node:path';
import { codeOf } from '@muster/events';
import {
  type AgentFile,
  isAgentPath,
  isManifestPath,
  MAX_AGENT_FILE_BYTES,
  MAX_AGENTS,
} from './agent-file.ts';
import { CODE_SUFFIX } from './code-agents.ts';

const SKIPPED_FOLDERS = new Set(['.git', 'node_modules']);

/** The agent files in a folder and its sub-folders. A missing folder has none. */
export async function readAgentFolder(directory: string): Promise<AgentFile[]> {
  const paths = await findAgentPaths(directory);
  if (paths.length > MAX_AGENTS) return paths.map(unread);
  return Promise.all(paths.map((path) => readAgentFile(path).catch(() => unread(path))));
}

async function findAgentPaths(directory: string): Promise<string[]> {
  const root = await realFolder(directory);
  if (root === undefined) return [];

  const paths: string[] = [];
  const code: string[] = [];
  const visited = new Set<string>();
  const queue = [directory];
  for (const folder of queue) {
    const real = await realFolder(folder);
    if (real === undefined || visited.has(real) || isAbove(real, root)) continue;
    visited.add(real);

    for (const entry of await readdir(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory() && (isAgentPath(path) || isManifestPath(path))) paths.push(path);
      else if (entry.isFile() && CODE_SUFFIX.test(path)) code.push(path);
      else if (!entry.isFile() && !SKIPPED_FOLDERS.has(entry.name)) queue.push(path);
    }
  }
  const codeFolders = paths.filter(isManifestPath).map((manifest) => dirname(manifest) + sep);
  return [...paths, ...code.filter((path) => codeFolders.some((folder) => path.startsWith(folder)))].sort();
}

async function readAgentFile(path: string): Promise<AgentFile> {
  const target = await realpath(path);
  const status = await stat(target);
  // A link in a checkout must not turn a key or a device into a prompt.
  const isSameKind = isAgentPath(path) ? /\.(md|markdown)$/i.test(target) : extname(path) === extname(target);
  if (!status.isFile() || !isSameKind) return unread(path);
  if (status.size > MAX_AGENT_FILE_BYTES) return { path, bytes: status.size };
  return { path, bytes: status.size, content: await readFile(target) };
}

async function realFolder(path: string): Promise<string | undefined> {
  try {
    return (await stat(path)).isDirectory() ? await realpath(path) : undefined;
  } catch (error) {
    const code = codeOf(error);
    if (code === 'ENOENT' || code === 'ENOTDIR' || code === 'ELOOP') return undefined;
    throw error;
  }
}

/** A link back to a parent would make an agent of every page in the project. */
function isAbove(folder: string, root: string): boolean {
  return folder !== root && root.startsWith(join(folder, sep));
}

function unread(path: string): AgentFile {
  return { path, bytes: 0 };
}
