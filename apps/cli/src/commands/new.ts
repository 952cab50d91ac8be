import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { projectRoot } from '@muster/engine';
import { MusterError } from '@muster/events';
import { isNewAgentName, scaffoldAgent } from '@muster/registry';
import { print } from '../terminal.ts';
import { projectConfiguration } from './agents.ts';

export async function newAgent(name: string): Promise<void> {
  if (!isNewAgentName(name)) {
    throw new MusterError('An agent’s name is lower-case letters, digits and hyphens, such as api-reviewer.');
  }
  const [folder = '.github/agents'] = (await projectConfiguration()).settings.policy.agentDirs;
  const path = join(projectRoot('.'), folder, `${name}.md`);
  const taken = [path, path.replace(/\.md$/, '.agent.md')].find((candidate) => existsSync(candidate));
  if (taken)
    throw new MusterError(`${relative('.', taken)} exists already. Edit it, or choose another name.`);

  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, scaffoldAgent(name), { flag: 'wx' });
  print(`Created ${relative('.', path)}. Edit it, then try it with: muster run ${name} "<task>"`);
}
