import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import {
  type Configuration,
  problemsIn,
  projectRoot,
  readConfiguration,
  readerOf,
  readOperator,
  registryOf,
} from '@muster/engine';
import { MusterError } from '@muster/events';
import { type Problem, readAgentFolder } from '@muster/registry';
import { columns, plain, plainLine, print } from '../terminal.ts';

const SIGNS_OF_A_PROJECT = ['.github/agents', '.claude/agents', '.github/muster.yml'];

export async function listAgents({ dir, json }: { dir?: string; json?: boolean }): Promise<void> {
  const found = await agentsIn(dir);
  const { agents } = found.registry;
  const problems = problemsIn(found);
  if (json) {
    const listed = agents.map(({ prompt: _prompt, ...agent }) => agent);
    return print(JSON.stringify({ agents: listed, problems }));
  }
  const rows = agents.map(({ name, scope, tools, description }) => [
    name,
    scope,
    tools.join(',') || 'none',
    plainLine(description, 70),
  ]);
  print(columns([['AGENT', 'FROM', 'TOOLS', 'DESCRIPTION'], ...rows]));
  if (problems.length > 0) print(`\n${problems.map(problemLine).join('\n')}`);
}

export async function projectConfiguration(directory: string = projectRoot('.')): Promise<Configuration> {
  return readConfiguration(await readOperator(process.env), readerOf(directory));
}

export function problemLine({ path, line, severity, message }: Problem): string {
  return plain(`${path}${line ? `:${line}` : ''}: ${severity}: ${message}`);
}

async function agentsIn(folder: string | undefined): Promise<Pick<Configuration, 'broken' | 'registry'>> {
  if (!folder) return projectConfiguration();
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new MusterError(`There is no folder at ${folder}.`);
  if (SIGNS_OF_A_PROJECT.some((path) => existsSync(join(folder, path))))
    return projectConfiguration(resolve(folder));

  const [{ settings }, files] = await Promise.all([projectConfiguration(), readAgentFolder(folder)]);
  return { registry: registryOf([{ scope: 'repository', files }], settings, process.env) };
}
