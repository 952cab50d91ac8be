import { events, nodeId, userPayload } from '../payloads/accounts.ts';
import { repositoryPayload } from '../payloads/repositories.ts';
import type { Account, Repository } from './model.ts';

/** Sends the App a webhook about a repository that it is installed on, if it has subscribed. */
export function announce(repository: Repository, name: string, sender: Account, fields: object): void {
  const { world, installation } = repository;
  world.emit('change');
  if (!installation || installation.deleted || !events.includes(name)) return;
  const payload = {
    repository: repositoryPayload(repository),
    sender: userPayload(world, sender),
    installation: { id: installation.id, node_id: nodeId('MDIz', installation.id) },
    ...fields,
  };
  world.emit('webhook', { name, payload });
}
