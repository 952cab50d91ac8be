import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { seatbeltWrapper } from './macos.ts';

test('the macOS profile closes the disk and the network, and ends in a shell that runs what follows', async () => {
  const enclosure = {
    directory: '/runs/one',
    root: '/workspace',
    scratch: '/runs/scratch',
    layers: [],
    readOnly: [],
    env: {},
  };
  const toolchains = { visible: ['/usr'], links: [], hidden: [], prefixes: [], path: [], env: {} };
  const places = {
    root: '/runs/one',
    home: '/runs/scratch/home',
    temporary: '/runs/scratch/tmp',
    proxyPort: 4000,
  };

  const wrapper = await seatbeltWrapper(enclosure, toolchains, places);
  const words = execFileSync('bash', ['-c', `printf '%s\\0' ${wrapper}`], { encoding: 'utf8' }).split('\0');
  const profile = words[words.indexOf('-p') + 1]!;

  expect(words.slice(-4, -1)).toEqual(['/bin/bash', '-c', 'exec "$@"']);
  expect(profile).toMatch(/\(deny file-read\*\s+\(subpath "\/"\)/);
  expect(profile).toContain('(subpath "/runs/one")');
  expect(profile).not.toContain('(subpath "/runs/scratch")');
  expect(profile.match(/network-outbound \(remote ip "[^"]*"/g)).toEqual([
    'network-outbound (remote ip "localhost:4000"',
  ]);
});
