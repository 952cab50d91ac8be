import http, { type RequestListener } from 'node:http';
import https from 'node:https';
import { createServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { folderWith, listen, openShell } from '../../../../test/registry/fixtures.ts';
import { createSandbox } from '../index.ts';
import { createIdentity } from './certificates.ts';
import { dial } from './forward.ts';
import { type EgressOptions, openEgressProxy } from './proxy.ts';

const sandbox = createSandbox({ env: process.env });
const echo: RequestListener = ({ method, headers }, response) =>
  response.end(`${method} ${headers.authorization ?? 'unsigned'}`);

async function behindProxy(options: Partial<EgressOptions>, authority = '') {
  const proxy = await openEgressProxy({ privateHosts: [], credentials: [], ...options });
  onTestFinished(() => proxy[Symbol.asyncDispose]());
  const home = folderWith({ 'trusted.pem': proxy.certificate ?? authority });
  const { print } = await openShell(sandbox, {
    proxySocket: proxy.socket,
    home,
    env: { CURL_CA_BUNDLE: '~/trusted.pem' },
  });
  return { proxy, print, curl: (args: string) => print(`curl --silent --show-error ${args}`) };
}

async function secureServer() {
  const identity = await createIdentity(['localhost']);
  return { port: await listen(https.createServer(identity, echo)), authority: identity.authority };
}

test('reaches a named private host, refuses another, and records what was used', async () => {
  const unnamedHandler = vi.fn(echo);
  const [named, unnamed] = [
    await listen(http.createServer(echo)),
    await listen(http.createServer(unnamedHandler)),
  ];
  const { proxy, curl } = await behindProxy({ privateHosts: [`127.0.0.1:${named}`] });

  expect(await curl(`http://127.0.0.1:${named}/`)).toBe('GET unsigned');
  expect(await curl(`http://localhost:${unnamed}/`)).toContain('private address');
  expect(await curl(`--proxytunnel http://127.0.0.1:${unnamed}/`)).toContain('403');
  expect(await curl(`--noproxy '*' http://127.0.0.1:${named}/`)).toContain('Failed to connect');
  expect(unnamedHandler).not.toHaveBeenCalled();
  expect([...proxy.hosts]).toEqual([`127.0.0.1:${named}`]);
  expect(proxy.problems.size).toBe(2);
});

test('tunnels HTTPS untouched, to listed hosts only', async () => {
  const { port, authority } = await secureServer();
  const policy = { privateHosts: ['localhost', '127.0.0.1'], onlyHosts: [`localhost:${port}`] };
  const { curl } = await behindProxy(policy, authority);
  expect(await curl(`https://localhost:${port}/`)).toBe('GET unsigned');
  expect(await curl(`https://127.0.0.1:${port}/`)).toContain('403');
});

test('signs reads of a private registry outside the sandbox', async () => {
  const { port, authority } = await secureServer();
  const url = `https://localhost:${port}/team/`;
  const options = { privateHosts: ['localhost'], credentials: [{ url, authorization: 'Bearer dummy' }] };
  const { curl, print } = await behindProxy({ ...options, trusted: [authority] });

  expect(await curl(`${url}name`)).toBe('GET Bearer dummy');
  expect(
    await print(
      `node --no-warnings -e "tls.setDefaultCACertificates([fs.readFileSync(process.env.CURL_CA_BUNDLE)]); fetch('${url}').then((reply) => reply.text()).then(console.log)"`,
    ),
  ).toBe('GET Bearer dummy');
  expect(await curl(`--data x ${url}name`)).toBe('POST unsigned');
  expect(await curl(`https://localhost:${port}/other`)).toBe('GET unsigned');
  expect(await print('env; cat ~/*')).not.toContain('dummy');
  expect(await (await behindProxy(options)).curl(`${url}name`)).toMatch(/verify|certificate/);
});

test('outlives requests that make no sense, and a server that hangs up', async () => {
  const port = await listen(http.createServer(echo));
  const rude = await listen(createServer((socket) => socket.resetAndDestroy()));
  const { curl, print } = await behindProxy({ privateHosts: ['127.0.0.1'] });
  // Bash's own printf writes a line at a time, and the proxy may have hung up before the second.
  for (const line of [
    'nonsense',
    'GET / HTTP/1.0',
    'CONNECT : HTTP/1.0',
    `GET ftp://127.0.0.1:${port}/ HTTP/1.0`,
  ]) {
    expect(
      await print(`exec 3<>/dev/tcp/127.0.0.1/3128; env printf '${line}\\r\\n\\r\\n' >&3; head -1 <&3`),
    ).toMatch(/ (400|502) /);
  }
  expect(await curl(`--fail http://127.0.0.1:${rude}/`)).toContain('502');
  expect(await curl(`http://127.0.0.1:${port}/`)).toBe('GET unsigned');
});

test('connects to the address that was checked, without a second look-up', async () => {
  const port = await listen(createServer((socket) => socket.end('checked')));
  const socket = await dial({ host: 'registry.invalid', port }, ['127.0.0.1'], new AbortController().signal);
  expect(await text(socket)).toBe('checked');
});
