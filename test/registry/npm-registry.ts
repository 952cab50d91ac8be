import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

export interface TestPackage {
  name: string;
  version: string;
  /** More fields for its package.json, such as `scripts` or `bin`. */
  manifest?: Record<string, unknown>;
  files?: Record<string, string>;
}

export interface NpmRegistry {
  /** Give it to the installer as the host's `npm_config_registry`. */
  url: string;
  requests: { method: string; path: string; authorization?: string }[];
  /** A project's package.json and package-lock.json, for exact versions that have no dependencies. */
  npmProject(dependencies: Record<string, string>, manifest?: object): Record<string, string>;
  close(): Promise<void>;
}

/** Serves packages on loopback as npm, pnpm and Yarn expect. With a token, it refuses requests that lack it. */
export async function startNpmRegistry(packages: TestPackage[], token?: string): Promise<NpmRegistry> {
  const requests: NpmRegistry['requests'] = [];
  const routes = new Map<string, Buffer | string>();
  const server = createServer(({ method = '', url = '', headers: { authorization } }, response) => {
    const path = decodeURIComponent(url);
    const body = routes.get(path);
    requests.push({ method, path, authorization });
    if (token && authorization !== `Bearer ${token}`) response.writeHead(401).end('{}');
    else if (!body) response.writeHead(404).end('{}');
    else
      response
        .setHeader('content-type', path.endsWith('.tgz') ? 'application/octet-stream' : 'application/json')
        .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;

  const releases = packages.map(({ name, version, manifest, files }) => {
    const fields = { name, version, ...manifest };
    const tarball = pack({ 'package.json': JSON.stringify(fields), ...files });
    const path = `${name}/-/${name.split('/').at(-1)}-${version}.tgz`;
    routes.set(`/${path}`, tarball);
    const integrity = `sha512-${createHash('sha512').update(tarball).digest('base64')}`;
    return {
      ...fields,
      hasInstallScript: Boolean(manifest?.scripts),
      dist: { tarball: url + path, integrity },
    };
  });
  for (const [name, group] of Map.groupBy(releases, (release) => release.name)) {
    const versions = Object.fromEntries(group.map((release) => [release.version, release]));
    // pnpm holds back a release that is only hours old.
    const time = Object.fromEntries(group.map(({ version }) => [version, '2020-01-01T00:00:00.000Z']));
    routes.set(
      `/${name}`,
      JSON.stringify({ name, versions, time, 'dist-tags': { latest: group.at(-1)!.version } }),
    );
  }

  return {
    url,
    requests,
    npmProject(dependencies, manifest) {
      const root = { name: 'project', dependencies };
      const locked = releases
        .filter(({ name, version }) => dependencies[name] === version)
        .map(({ name, version, hasInstallScript, dist }) => [
          `node_modules/${name}`,
          { version, resolved: dist.tarball, integrity: dist.integrity, hasInstallScript },
        ]);
      const lockfile = {
        name: 'project',
        lockfileVersion: 3,
        packages: { '': root, ...Object.fromEntries(locked) },
      };
      return {
        'package.json': JSON.stringify({ ...root, ...manifest }, null, 2),
        'package-lock.json': JSON.stringify(lockfile, null, 2),
      };
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function pack(files: Record<string, string>): Buffer {
  const folder = mkdtempSync(join(tmpdir(), 'muster-package-'));
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, 'package', name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  const tarball = execFileSync('tar', ['-czf', '-', '-C', folder, 'package']);
  rmSync(folder, { recursive: true });
  return tarball;
}
