import { once } from 'node:events';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Incoming, Reply } from './api/route.ts';

type Handler = (request: Incoming) => Reply | Promise<Reply | undefined>;

export interface Listener {
  url: string;
  close(): Promise<void>;
}

/** Serves on a free loopback port. A handler that returns nothing hangs up without a reply. */
export async function listen(handle: Handler, onCrash: (error: unknown) => void): Promise<Listener> {
  const inFlight = new Set<Promise<unknown>>();
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const work = respond(handle, request, response)
      .catch((error: unknown) => {
        onCrash(error);
        response.writeHead(500).end(String(error));
      })
      .finally(() => inFlight.delete(work));
    inFlight.add(work);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await Promise.all(inFlight);
    },
  };
}

/** Writes a bigint as a bare number, as GitHub does with delivery ids. */
export function toJson(value: unknown): string {
  const { rawJSON } = JSON as JSON & { rawJSON: (text: string) => unknown };
  return JSON.stringify(value, (_, each: unknown) =>
    typeof each === 'bigint' ? rawJSON(String(each)) : each,
  );
}

async function respond(handle: Handler, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const { method = 'GET', headers } = request;
  // A client that is killed halfway through its request has asked for nothing.
  const content = await buffer(request).catch(() => undefined);
  const url = new URL(request.url ?? '/', `http://${headers.host}`);
  const reply = content && (await handle({ method, url, headers, content }));
  if (!reply) {
    response.destroy();
  } else if (reply.json === undefined) {
    response.writeHead(reply.status, reply.headers).end(reply.bytes);
  } else {
    response.writeHead(reply.status, { 'content-type': 'application/json; charset=utf-8', ...reply.headers });
    response.end(toJson(reply.json));
  }
}
