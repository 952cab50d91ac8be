import { delimiter, join, resolve } from 'node:path';
import type { Enclosure } from './sandbox.ts';
import type { Toolchains } from './toolchains.ts';

export interface Places {
  root: string;
  home: string;
  temporary: string;
  /** The loopback port that leads to the egress proxy. */
  proxyPort?: number;
}

/** Every variable that a command gets. None is inherited. */
export function commandEnvironment(
  enclosure: Enclosure,
  toolchains: Pick<Toolchains, 'path' | 'env'>,
  { root, home, temporary, proxyPort }: Places,
): Record<string, string> {
  const expand = (value: string): string => (value.startsWith('~/') ? join(home, value.slice(2)) : value);
  const own = Object.entries(enclosure.env).map(([name, value]) => [name, expand(value)] as const);
  const ownPath = enclosure.env.PATH?.split(delimiter).map((folder) => resolve(root, expand(folder))) ?? [];
  return {
    HOME: home,
    TMPDIR: temporary,
    USER: 'sandbox',
    LANG: 'C.UTF-8',
    // Test runners neither watch nor prompt in CI. TERM and NO_COLOR are unset there, and would fail tests of terminal output.
    CI: 'true',
    ...toolchains.env,
    ...Object.fromEntries(own),
    ...(proxyPort === undefined ? {} : proxyVariables(proxyPort)),
    PATH: [...ownPath, ...toolchains.path].join(delimiter),
  };
}

function proxyVariables(port: number): Record<string, string> {
  const url = `http://127.0.0.1:${port}`;
  const names = [
    'http_proxy',
    'https_proxy',
    'HTTP_PROXY',
    'HTTPS_PROXY',
    'YARN_HTTP_PROXY',
    'YARN_HTTPS_PROXY',
  ];
  const javaProperties = ['http', 'https'].map(
    (scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`,
  );
  return {
    ...Object.fromEntries(names.map((name) => [name, url])),
    NODE_USE_ENV_PROXY: '1',
    MAVEN_OPTS: `${javaProperties.join(' ')} -Dhttp.nonProxyHosts= -Daether.connector.http.useSystemProperties=true`,
  };
}
