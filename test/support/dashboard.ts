import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { client } from '../github/api/sign-in.ts';

/** Turns on the App's dashboard. Its address must be known before it listens, so a free port is found first. */
export async function dashboardEnv() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return {
    PORT: String(port),
    PUBLIC_URL: `http://127.0.0.1:${port}`,
    GITHUB_CLIENT_ID: client.id,
    GITHUB_CLIENT_SECRET: client.secret,
  };
}

/** Goes through the web flow as a browser would, and then calls the dashboard's API as that person. */
export async function signIn(url: string, login: string) {
  const visit = (address: string, cookie = '') => fetch(address, { redirect: 'manual', headers: { cookie } });
  const cookiesOf = (reply: Response) =>
    reply.headers
      .getSetCookie()
      .map((cookie) => cookie.split(';')[0])
      .join('; ');
  const started = await visit(`${url}/dashboard/auth/sign-in`);
  const granted = await visit(`${started.headers.get('location')}&login=${login}`);
  return callerOf(url, cookiesOf(await visit(granted.headers.get('location')!, cookiesOf(started))));
}

export function callerOf(url: string, cookie: string) {
  const get = (path: string) => fetch(`${url}/dashboard/api${path}`, { headers: { cookie } });
  return {
    get,
    read: async (path: string) => JSON.parse(await (await get(path)).text()),
    async post(path: string, body: object = {}, origin = url) {
      const address = `${url}/dashboard${path.startsWith('/auth') ? '' : '/api'}${path}`;
      const reply = await fetch(address, {
        method: 'POST',
        headers: { cookie, origin },
        body: JSON.stringify(body),
      });
      return { ...JSON.parse(await reply.text()), status: reply.status };
    },
  };
}
