import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** A smee server on loopback with one channel, closed when the test ends. */
export async function startRelay() {
  const requests: string[] = [];
  const listeners: ServerResponse[] = [];
  const server = createServer((request, response) => {
    requests.push(`${request.method} ${request.url}`);
    if (request.url === '/new') {
      response.writeHead(307, { location: `${url}/channel` }).end();
    } else if (request.method === 'GET') {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write('event: ready\ndata: {}\n\n');
      listeners.push(response);
    } else {
      void json(request).then((body) => {
        for (const listener of listeners)
          listener.write(`data: ${JSON.stringify({ ...request.headers, body })}\n\n`);
        return response.end();
      });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => server.close().closeAllConnections());
  return { url, requests };
}
