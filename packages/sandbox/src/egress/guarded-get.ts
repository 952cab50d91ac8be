import { MusterError } from '@muster/events';
import { pinned } from './forward.ts';
import { admit, destinationOf } from './guard.ts';
import { resolve } from './proxy.ts';

export interface GuardedRequest {
  privateHosts: string[];
  headers: Record<string, string>;
  /** Counted after decompression. */
  maxBytes: number;
  signal: AbortSignal;
}

/** One GET from Muster's own process, under the proxy's guard. A redirect is returned, not followed. */
export async function guardedGet(
  url: URL,
  { privateHosts, headers, maxBytes, signal }: GuardedRequest,
): Promise<{ status: number; headers: Pick<Headers, 'get'>; body: Buffer }> {
  const addresses = await admit(destinationOf(url), { privateHosts }, resolve);
  const { Agent, fetch } = await import('undici');
  const dispatcher = new Agent({ connect: { lookup: pinned(addresses) } });
  try {
    const response = await fetch(url, { dispatcher, headers, signal, redirect: 'manual' });
    const chunks: Uint8Array[] = [];
    let bytes = 0;
    for await (const chunk of response.body ?? []) {
      bytes += chunk.length;
      if (bytes > maxBytes)
        throw new MusterError(`${url.href} is over the limit of ${maxBytes / 2 ** 20} MiB.`);
      chunks.push(chunk);
    }
    return { status: response.status, headers: response.headers, body: Buffer.concat(chunks) };
  } finally {
    await dispatcher.destroy();
  }
}
