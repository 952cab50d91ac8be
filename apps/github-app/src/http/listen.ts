import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import { messageOf, MusterError } from '@muster/events';
import type { Hono } from 'hono';

/** As long as GitHub waits for an answer. */
const DRAIN_MS = 10_000;

export interface Listener extends AsyncDisposable {
  url: string;
}

/** Disposing of it lets the requests in hand finish. */
export async function listen(
  routes: Hono,
  host: string,
  port: number,
  remedy: string = 'Set PORT or HOST to something else.',
): Promise<Listener> {
  // Octokit and the model providers need Node's own Request and Response.
  const answer = getRequestListener(routes.fetch, { overrideGlobalObjects: false });
  const server = createServer((request, response) => void answer(request, response));
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw new MusterError(`Muster cannot listen: ${messageOf(error)}. ${remedy}`);
  });

  const name = host.includes(':') ? `[${host}]` : host;
  return {
    url: `http://${name}:${(server.address() as AddressInfo).port}`,
    async [Symbol.asyncDispose]() {
      using _cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await server[Symbol.asyncDispose]();
    },
  };
}
