import { once } from 'node:events';
import { localDashboard } from '@muster/dashboard';
import { MusterError } from '@muster/events';
import { listen } from '@muster/github-app';
import { print } from '../terminal.ts';

export async function serveDashboard({ port }: { port: string }): Promise<void> {
  if (!/^\d+$/.test(port) || Number(port) > 65_535)
    throw new MusterError('--port takes a number up to 65535.');
  const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  const dashboard = await localDashboard('.', process.env);
  try {
    const listener = await listen(dashboard.routes, '127.0.0.1', Number(port), 'Choose another with --port.');
    print(`The dashboard is at ${listener.url}${dashboard.entrance}`);
    print('The link is its key, and works until you press Ctrl-C.');
    await stopped;
    await Promise.all([dashboard.hangUp(), listener[Symbol.asyncDispose]()]);
  } finally {
    await dashboard.close();
  }
}
