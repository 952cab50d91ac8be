import type { Audit } from '@muster/engine';
import type { Problem } from '@muster/registry';
import { type Client, unlessRefused } from '../client.ts';

/** Each costs a request, and anyone can open a pull request. */
const MOST_LOOKED_UP = 20;

/** GitHub notifies whoever has a mentioned name, whatever Muster makes of the comment. */
export async function nameClashes(client: Client, { gains }: Audit): Promise<Problem[]> {
  const names = gains
    .filter(({ agent, isNew }) => isNew && agent.callableByPeople)
    .flatMap(({ agent: { name, aliases, path } }) =>
      [name, ...aliases].map((username) => ({ username, path })),
    );
  const problems: Problem[] = [];
  for (const { username, path } of names.slice(0, MOST_LOOKED_UP)) {
    if (!(await unlessRefused(client.rest.users.getByUsername({ username })))) continue;
    const message = `A GitHub account is called ${username}, and mentioning this agent may notify it. Choose another name, or call it as /${username}.`;
    problems.push({ path, severity: 'warning', message });
  }
  return problems;
}
