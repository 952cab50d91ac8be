import { basename, dirname } from 'node:path';
import { DIALECTS } from './dialects/table.ts';

export const MAX_AGENT_FILE_BYTES = 256 * 1024;
export const MAX_AGENTS = 1000;

export interface AgentFile {
  path: string;
  bytes: number;
  /** Absent when the file is over `MAX_AGENT_FILE_BYTES` or cannot be read. */
  content?: Buffer;
}

const AGENT_SUFFIX = /(\.agent|\.chatmode)?\.(md|markdown)$/i;

const NOT_AGENTS = [
  /^\./,
  /^(readme(\.[a-z]{2}([-_][a-z]+)?)?|agents)\.(md|markdown)$/i,
  /^(README[-_].*|CHANGELOG|CONTRIBUTING|LICEN[CS]E)\.md$/,
];

export function isAgentPath(path: string): boolean {
  const name = basename(path);
  const isExcepted =
    NOT_AGENTS.some((other) => other.test(name)) || DIALECTS.some(({ notAgents }) => notAgents?.test(path));
  return AGENT_SUFFIX.test(name) && !isExcepted;
}

/** A code agent's manifest. The agent is named after its folder, so it needs one of its own. */
export function isManifestPath(path: string): boolean {
  return /^(sub)?agent\.ya?ml$/i.test(basename(path)) && basename(dirname(path)) !== 'agents';
}

export function stemOf(path: string): string {
  return isManifestPath(path) ? basename(dirname(path)) : basename(path).replace(AGENT_SUFFIX, '');
}

/** A name as it can be typed after `@`: "Code Reviewer" is `code-reviewer`. */
export function toHandle(name: string): string {
  const lowerCase = name.normalize('NFC').toLowerCase();
  const words = lowerCase.match(/[\p{L}\p{N}_][\p{L}\p{M}\p{N}._-]*/gu) ?? [];
  return words.join('-');
}
