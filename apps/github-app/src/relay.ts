import type { Logger } from 'pino';

/** For a machine that GitHub cannot reach. */
export async function relay(source: string, target: string, logger: Logger): Promise<AsyncDisposable> {
  const { SmeeClient } = await import('smee-client');
  const client = new SmeeClient({ source, target, logger });
  await client.start();
  return { [Symbol.asyncDispose]: () => client.stop() };
}
