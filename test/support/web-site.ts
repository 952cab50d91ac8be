import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';

/** HTML, a value to send as JSON, or a handler. */
type Page = string | object | ((response: ServerResponse) => unknown);

/** A web site on loopback, closed when the test ends. `pages` is by path, and may be added to. */
export async function startSite(pages: Record<string, Page> = {}) {
  const visits: { url: string; body: string }[] = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      visits.push({ url: request.url!, body });
      const page = pages[request.url!.replace(/\?.*/, '')];
      if (typeof page === 'function') return page(response);
      const type = typeof page === 'object' ? 'application/json' : 'text/html; charset=utf-8';
      response.writeHead(page ? 200 : 404, { 'content-type': type, 'access-control-allow-origin': '*' });
      return response.end(typeof page === 'object' ? JSON.stringify(page) : page);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { host, url: `http://${host}`, pages, visits };
}

export const redirectTo = (location: string) => (response: ServerResponse) =>
  response.writeHead(302, { location }).end();

/** One orange pixel. */
export const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8v5ThPwAG7wKkQrEeVgAAAABJRU5ErkJggg==';
