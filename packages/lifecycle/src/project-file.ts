import { posix, win32 } from 'node:path';
import { MusterError, type RunSpec } from '@muster/events';
import { MAX_AGENT_FILE_BYTES } from '@muster/registry';
import { mayRead, rulesOf } from '@muster/runner';
import type { Repository } from '@muster/workspace';

/** A path that an agent gave, once it is known to be in the project and open to that agent. */
export function projectPath(spec: RunSpec, given: string): string {
  if (win32.isAbsolute(given) || given.split(/[/\\]/).includes('..'))
    throw new MusterError(`${given} is outside the project, or may be. Give a relative path with no "..".`);
  const path = posix.normalize(given);
  if (!mayRead(rulesOf(spec), path)) throw new MusterError(`Permission rules keep ${path} from agents here.`);
  return path;
}

export async function readProjectFile(
  repository: Repository,
  commit: string,
  path: string,
): Promise<string | undefined> {
  const files = await repository.readFiles(commit, [path], MAX_AGENT_FILE_BYTES);
  const file = files.find((candidate) => candidate.path === path);
  if (file && !file.content) throw new MusterError(`${path} is over the limit of 256 KB.`);
  return file && new TextDecoder().decode(file.content);
}
