import { expect, test, vi } from 'vitest';
import { authorizationFor } from './credentials.ts';
import { admit, destinationOf, isPublic } from './guard.ts';

const registry = { host: 'registry.test', port: 443 };

test.each(
  `127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1
   fd00::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::7f00:1 64:ff9b::a00:1 2002:a00:1::`.split(/\s+/),
)('%s is not public', (address) => {
  expect(isPublic(address)).toBe(false);
});

test.each(['11.0.0.1', '172.32.0.1', '2a00::1', '::ffff:11.0.0.1'])('%s is public', (address) => {
  expect(isPublic(address)).toBe(true);
});

test.each(['http://2130706433', 'http://0x7f.1', 'http://public.test@127.1'])(
  '%s is read as loopback',
  (url) => {
    expect(destinationOf(new URL(url))).toEqual({ host: '127.0.0.1', port: 80 });
  },
);

test('one private answer refuses a host, unless the operator named it', async () => {
  const resolve = async () => ['11.0.0.1', '10.0.0.1'];
  await expect(admit(registry, { privateHosts: [] }, resolve)).rejects.toThrow('private address');
  await expect(admit(registry, { privateHosts: ['registry.test:8443'] }, resolve)).rejects.toThrow(
    'private address',
  );
  for (const name of ['Registry.test', 'registry.test:443']) {
    expect(await admit(registry, { privateHosts: [name] }, resolve)).toEqual(['11.0.0.1', '10.0.0.1']);
  }
});

test('a host that is not on the list is refused without being looked up', async () => {
  const resolve = vi.fn(async () => ['11.0.0.1']);
  const policy = { privateHosts: ['registry.test'], onlyHosts: ['other.test:443'] };
  await expect(admit(registry, policy, resolve)).rejects.toThrow('only the hosts');
  expect(resolve).not.toHaveBeenCalled();
});

test.each([
  ['GET', 'https://registry.test/team/@scope%2fname', 'team'],
  ['HEAD', 'https://registry.test/team', 'team'],
  ['GET', 'https://registry.test/team/inner/name', 'inner'],
  ['PUT', 'https://registry.test/team/name', undefined],
  ['GET', 'http://registry.test/team/name', undefined],
  ['GET', 'https://registry.test:8443/team/name', undefined],
  ['GET', 'https://registry.test/team-two/name', undefined],
  ['GET', 'https://registry.test/team/../admin', undefined],
  ['GET', 'https://registry.test/team/..%2Fadmin', undefined],
])('%s %s is signed by %s', (method, url, expected) => {
  const credentials = [
    { url: 'https://registry.test/team', authorization: 'team' },
    { url: 'https://registry.test/team/inner/', authorization: 'inner' },
  ];
  expect(authorizationFor(credentials, method, new URL(url))).toBe(expected);
});
