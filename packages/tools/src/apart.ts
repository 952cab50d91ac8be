import { mkdir, mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeFolder, type Sandbox, type Session } from '@muster/sandbox';

/** Lends a sandbox that holds none of the project's files, and reaches nothing but `proxySocket`. */
export async function apart<Result>(
  sandbox: Sandbox,
  proxySocket: string | undefined,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'muster-apart-'));
  try {
    const [directory, scratch] = [join(folder, 'empty'), join(folder, 'scratch')];
    await mkdir(directory);
    const enclosure = { directory, scratch, root: '/empty', layers: [], readOnly: [], env: {}, proxySocket };
    const session = await sandbox.open(enclosure);
    return await use(session).finally(() => session.close());
  } finally {
    await removeFolder(folder);
  }
}
