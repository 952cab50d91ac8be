import { basename } from 'node:path';
import { childrenOf } from './paths.ts';

const PROGRAM_FOLDERS = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/nix/store',
  '/opt/google/chrome',
];

// Programs need these to start. The rest of /etc holds passwords, keys and registry tokens.
const SETTINGS = `alternatives ld.so.cache ld.so.conf ld.so.conf.d ssl/certs ssl/cert.pem ssl/openssl.cnf
  pki/tls/certs pki/tls/cert.pem pki/ca-trust/extracted ca-certificates/extracted crypto-policies fonts
  matplotlibrc mime.types os-release debian_version protocols services terminfo maven/m2.conf maven/logging`;

// Container images keep applications in /usr/src, and package managers keep global settings in these.
const PRIVATE = ['/usr/src', '/usr/etc', '/usr/local/src', '/usr/local/etc', '/usr/local/var'];

export function systemPaths(): { visible: string[]; hidden: string[] } {
  const settings = SETTINGS.split(/\s+/).map((name) => `/etc/${name}`);
  const versioned = childrenOf('/etc').filter((path) => /^(java|python3)/.test(basename(path)));
  return { visible: [...PROGRAM_FOLDERS, ...settings, ...versioned], hidden: PRIVATE };
}
