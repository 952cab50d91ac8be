import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { temporaryFolder } from './folders.ts';
import type { Enclosure, Sandbox, Session } from './sandbox.ts';

/** A session that holds no project's files. Disposing of it also removes all that its commands wrote and printed. */
export async function openEmptySession(
  sandbox: Sandbox,
  { env = {}, proxySocket }: Partial<Pick<Enclosure, 'env' | 'proxySocket'>> = {},
): Promise<Pick<Session, 'run'> & AsyncDisposable> {
  await using opened = new AsyncDisposableStack();
  const { path } = opened.use(await temporaryFolder('empty'));
  const [directory, scratch] = [join(path, 'workspace'), join(path, 'scratch')];
  await mkdir(directory);
  const enclosure = { directory, scratch, root: '/workspace', layers: [], readOnly: [], env, proxySocket };
  const session = opened.use(await sandbox.open(enclosure));
  return Object.assign(opened.move(), { run: session.run.bind(session) });
}
