import { join } from 'node:path';
import type { Environment } from '@muster/engine';
import { type AgentFile, isAgentPath, isNewAgentName, MAX_AGENT_FILE_BYTES, stemOf } from '@muster/registry';
import { z } from 'zod';
import type { Scope } from '../api.ts';
import type { ProjectFiles } from '../backend.ts';
import { refusal } from '../refusals.ts';
import { findListed, type Listed, listAgents, versionOf } from './agents.ts';

export const SCOPES = ['repository', 'organisation', 'user'] as const;

export const existingSchema = z.object({ project: z.string(), id: z.string(), version: z.string() });
const newSchema = z.object({ project: z.string(), scope: z.enum(SCOPES), name: z.string().trim() });
export const draftSchema = z.union([
  existingSchema.extend({ text: z.string() }),
  newSchema.extend({ text: z.string() }),
]);

export function editable(
  files: ProjectFiles,
  env: Environment,
  { id, version }: z.infer<typeof existingSchema>,
): Listed {
  const listed = findListed(files, env, id);
  if (!listed.entry.isEditable) throw refusal(403, 'This agent cannot be changed here. Copy it instead.');
  if (versionOf(listed.file) !== version)
    throw refusal(409, 'The file has changed since you began. Copy your text, then reload the page.');
  return listed;
}

/** The agent that a draft would be, among the project's others. */
export function preview(files: ProjectFiles, env: Environment, draft: z.infer<typeof draftSchema>): Listed {
  const { scope, file: old } = 'id' in draft ? placeOf(editable(files, env, draft)) : placeFor(files, draft);
  const content = Buffer.from(
    old.content?.includes('\r\n') ? draft.text.replaceAll(/\r?\n/g, '\r\n') : draft.text,
  );
  if (content.length > MAX_AGENT_FILE_BYTES) throw refusal(413, 'An agent file may be 256 KB at most.');
  const file = { path: old.path, bytes: content.length, content };

  const { scopes } = files.configuration;
  const home =
    scopes.find((folder) => folder.files.includes(old)) ?? scopes.find((folder) => folder.scope === scope);
  const drafted = scopes.map((folder) =>
    folder === home ? { scope, files: [...folder.files.filter((other) => other !== old), file] } : folder,
  );
  const listed = listAgents({ ...files, configuration: { ...files.configuration, scopes: drafted } }, env);
  const found = listed.find((candidate) => candidate.file === file);
  if (!found) throw refusal(400, `Muster would not read ${file.path} as an agent. Choose another name.`);
  return found;
}

function placeOf({ entry, file }: Listed): { scope: Scope; file: AgentFile } {
  return { scope: entry.scope, file };
}

function placeFor(
  { folders, configuration }: ProjectFiles,
  { scope, name }: z.infer<typeof newSchema>,
): { scope: Scope; file: AgentFile } {
  const folder = folders[scope];
  if (folder === undefined) throw refusal(403, `You cannot add an agent to the ${scope} scope.`);
  if (!isNewAgentName(name))
    throw refusal(400, 'A name is lower-case letters, digits and hyphens, such as api-reviewer.');

  const neighbours = configuration.scopes.flatMap((other) => (other.scope === scope ? other.files : []));
  const taken = neighbours.find(({ path }) => isAgentPath(path) && stemOf(path).toLowerCase() === name);
  if (taken) throw refusal(409, `${taken.path} exists already. Edit it, or choose another name.`);
  return { scope, file: { path: join(folder, `${name}.md`), bytes: 0 } };
}
