import { lookup } from 'node:dns/promises';
import { once, setMaxListeners } from 'node:events';
import { mkdtempDisposable } from 'node:fs/promises';
import http, { type IncomingMessage, type ServerResponse } from 'node:http';
import https from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { addAbortSignal, type Duplex, pipeline } from 'node:stream';
import { TLSSocket } from 'node:tls';
import { messageOf, MusterError } from '@muster/events';
import { createIdentity } from './certificates.ts';
import { authorizationFor, type Credential } from './credentials.ts';
import { dial, forward } from './forward.ts';
import { admit, authorityOf, type Destination, destinationOf, type EgressPolicy } from './guard.ts';

export interface EgressOptions extends EgressPolicy {
  credentials: Credential[];
  /** The authorities that vouch for a host which gets credentials. Absent means Node's own. */
  trusted?: string[];
}

export interface EgressProxy extends AsyncDisposable {
  /** For `Enclosure.proxySocket`. */
  socket: string;
  /** Commands must trust this certificate to reach an HTTPS host that gets credentials. */
  certificate?: string;
  /** Each `host:port` that was let through. */
  hosts: Set<string>;
  /** Why requests were refused or could not connect, since package managers seldom say. */
  problems: Set<string>;
}

const ESTABLISHED = 'HTTP/1.1 200 Connection established\r\n\r\n';

export async function openEgressProxy(options: EgressOptions): Promise<EgressProxy> {
  const secured = options.credentials
    .map(({ url }) => new URL(url))
    .filter((url) => url.protocol === 'https:');
  const identity =
    secured.length > 0 ? await createIdentity(secured.map((url) => destinationOf(url).host)) : undefined;
  const plainAgent = new http.Agent({ keepAlive: true });
  const secureAgent = new https.Agent({ keepAlive: true, ca: options.trusted });
  const decrypted = new WeakMap<Duplex, string>();
  const hosts = new Set<string>();
  const problems = new Set<string>();
  const closing = new AbortController();
  setMaxListeners(0, closing.signal);

  async function check(destination: Destination): Promise<string[]> {
    const addresses = await admit(destination, options, resolve);
    hosts.add(authorityOf(destination));
    return addresses;
  }

  function refusal(error: unknown): { status: number; message: string } {
    problems.add(messageOf(error));
    return { status: error instanceof MusterError ? 403 : 502, message: messageOf(error) };
  }

  async function onRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '', decrypted.get(request.socket));
    await forward(request, response, url, {
      addresses: await check(destinationOf(url)),
      agent: url.protocol === 'https:' ? secureAgent : plainAgent,
      authorization: authorizationFor(options.credentials, request.method ?? '', url),
    });
  }

  async function onConnect(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    const destination = destinationOf(new URL(`https://${request.url}`));
    const addresses = await check(destination);
    const registry = options.credentials
      .map(({ url }) => new URL(url))
      .find((url) => authorityOf(destinationOf(url)) === authorityOf(destination));
    client.unshift(head);
    if (!registry) {
      const upstream = await dial(destination, addresses, closing.signal);
      client.write(ESTABLISHED);
      pipeline(client, upstream, client, () => undefined);
      return;
    }

    client.write(ESTABLISHED);
    // The tunnel ends here, and the requests inside it are served like any other.
    const inner =
      registry.protocol === 'https:' ? new TLSSocket(client, { isServer: true, ...identity }) : client;
    decrypted.set(inner, registry.origin);
    server.emit('connection', inner);
  }

  const server = http.createServer({ requestTimeout: 0 }, (request, response) => {
    onRequest(request, response).catch((error: unknown) => {
      const { status, message } = refusal(error);
      if (response.headersSent) response.destroy();
      else response.writeHead(status).end(message);
    });
  });
  server.on('connection', (client) => addAbortSignal(closing.signal, client).on('error', () => undefined));
  server.on('connect', (request, client, head) => {
    onConnect(request, client, head).catch((error: unknown) => {
      const { status } = refusal(error);
      client.end(`HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\n\r\n`);
    });
  });

  // A socket's path holds about 100 bytes, so it cannot go under Muster's own folder.
  const folder = await mkdtempDisposable(join(tmpdir(), 'muster-egress-'));
  const socket = join(folder.path, 'socket');
  await once(server.listen(socket), 'listening');

  async function close(): Promise<void> {
    closing.abort();
    server.close();
    plainAgent.destroy();
    secureAgent.destroy();
    await folder.remove();
  }
  return { socket, certificate: identity?.authority, hosts, problems, [Symbol.asyncDispose]: close };
}

export async function resolve(host: string): Promise<string[]> {
  const answers = await lookup(host, { all: true });
  return answers.map(({ address }) => address);
}
