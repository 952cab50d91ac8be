import { once } from 'node:events';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { connect, isIP, type LookupFunction } from 'node:net';
import type { Duplex } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Destination } from './guard.ts';

export interface Route {
  /** What the guard checked. */
  addresses: string[];
  agent: http.Agent;
  authorization?: string;
}

const HOP_BY_HOP = new Set([
  'connection',
  'keep-alive',
  'proxy-authorization',
  'proxy-connection',
  'upgrade',
]);

/** Passes one request on. Redirects go back to the client, so their targets meet the guard too. */
export async function forward(
  request: IncomingMessage,
  response: ServerResponse,
  url: URL,
  route: Route,
): Promise<void> {
  const { addresses, agent, authorization } = route;
  const kept = Object.entries(request.headers).filter(([name]) => !HOP_BY_HOP.has(name));
  const headers = { ...Object.fromEntries(kept), host: url.host, ...(authorization && { authorization }) };
  const client = url.protocol === 'https:' ? https : http;
  const outgoing = client.request(url, { method: request.method, headers, agent, lookup: pinned(addresses) });
  outgoing.on('error', () => response.headersSent && response.destroy());
  request.pipe(outgoing);

  const [answer] = (await once(outgoing, 'response')) as [IncomingMessage];
  response.writeHead(answer.statusCode ?? 502, answer.headers);
  await pipeline(answer, response).catch(() => undefined);
}

export async function dial(
  destination: Destination,
  addresses: string[],
  signal: AbortSignal,
): Promise<Duplex> {
  const socket = connect({ ...destination, lookup: pinned(addresses), signal });
  await once(socket, 'connect');
  return socket;
}

export function pinned(addresses: string[]): LookupFunction {
  const answers = addresses.map((address) => ({ address, family: isIP(address) }));
  return (_host, { all }, callback) => {
    if (all) callback(null, answers);
    else callback(null, answers[0]?.address ?? '', answers[0]?.family);
  };
}
