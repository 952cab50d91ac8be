import { isUtf8 } from 'node:buffer';
import { dirname } from 'node:path';
import type { CodeFile } from '@muster/events';
import { type AgentFile, isAgentPath, isManifestPath, MAX_AGENT_FILE_BYTES } from './agent-file.ts';
import { Refusal } from './problem.ts';

const ENTRY = 'index.ts';
export const CODE_SUFFIX = /\.(m?[jt]s|json|md|txt)$/;

/** A file that defines an agent. A code agent's is its manifest, with the rest of its folder. */
export interface AgentEntry extends AgentFile {
  folder?: AgentFile[];
}

/** The Markdown beside a code agent is its prompt fragments, not more agents. */
export function agentEntries(files: AgentFile[]): AgentEntry[] {
  const paths = new Set(files.map(({ path }) => path));
  const manifests = files
    .filter(({ path }) => isManifestPath(path))
    .map((manifest) => {
      const prefix = `${dirname(manifest.path)}/`;
      const folder = paths.has(prefix + ENTRY) ? files.filter(({ path }) => path.startsWith(prefix)) : [];
      return { ...manifest, folder };
    });
  const taken = new Set(manifests.flatMap(({ folder }) => folder));
  return [...files.filter((file) => isAgentPath(file.path) && !taken.has(file)), ...manifests];
}

/** The files travel in the run's log, so any worker runs the very code that was on the default branch. */
export function codeOf(manifest: string, folder: AgentFile[]): CodeFile[] {
  if (folder.length === 0)
    throw new Refusal(`A code agent needs an ${ENTRY} beside this file that exports \`run\`.`, 1);
  const files = folder
    .map((file) => ({ ...file, path: file.path.slice(dirname(manifest).length + 1) }))
    .filter(({ path }) => CODE_SUFFIX.test(path) && !/(^|\/)(\.|node_modules\/)/.test(path));
  if (files.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_AGENT_FILE_BYTES)
    throw new Refusal('The agent’s files are over the limit of 256 KB together. Shorten them.', 1);

  return files.map(({ path, content }) => {
    if (!content || !isUtf8(content) || content.includes(0))
      throw new Refusal(`${path} cannot be read. Save it as a plain file in UTF-8.`, 1);
    return { path, code: new TextDecoder().decode(content).replaceAll('\r\n', '\n') };
  });
}
