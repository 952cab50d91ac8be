import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { getCACertificates } from 'node:tls';
import { parse as parseToml, stringify as stringifyToml } from 'smol-toml';
import { z } from 'zod';
import type { Manager } from './managers/manager.ts';

/** Where the host's own package managers fetch from, with every credential left behind. */
export interface HostRegistries {
  urls: string[];
  /** Settings to write, by path under the sandbox's home. There a project's own still take precedence. */
  files: Record<string, string>;
  /** Certificate authorities, as PEM. */
  trusted: string[];
}

interface Settings extends Omit<HostRegistries, 'trusted'> {
  caFiles?: (string | undefined)[];
}

type Ecosystem = Manager['ecosystem'];

const READERS: Record<Ecosystem, (env: NodeJS.ProcessEnv) => Promise<Settings>> = {
  node,
  python,
  cargo,
  go,
  maven,
};

export const CA_VARIABLES = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'PIP_CERT',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'CARGO_HTTP_CAINFO',
  'GIT_SSL_CAINFO',
];

export async function readHostRegistries(
  env: NodeJS.ProcessEnv,
  ecosystems: Ecosystem[],
): Promise<HostRegistries> {
  const settings = await Promise.all([...new Set(ecosystems)].map((ecosystem) => READERS[ecosystem](env)));
  const caFiles = [
    ...CA_VARIABLES.map((name) => env[name]),
    ...settings.flatMap((each) => each.caFiles ?? []),
  ];
  const bundles = await Promise.all(
    [...new Set(caFiles)].map(async (path) => (path ? readOptional(path) : '')),
  );
  // Only certificates are taken: such a file may hold a client's key as well.
  const own = bundles.join('\n').match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [];
  return {
    urls: settings.flatMap(({ urls }) => urls).filter((url) => /^https?:/.test(url) && URL.canParse(url)),
    files: Object.fromEntries(settings.flatMap(({ files }) => Object.entries(files))),
    trusted: [
      ...new Set(
        [...getCACertificates('bundled'), ...getCACertificates('system'), ...own].map((pem) => pem.trim()),
      ),
    ],
  };
}

async function node(env: NodeJS.ProcessEnv): Promise<Settings> {
  const config = pairsOf(await askHost('npm', ['config', 'list', '--long'], env));
  const { registry, cafile } = Object.fromEntries(config);
  const registries = config.filter(([key]) => /^(@[\w.-]+:)?registry$/.test(key));
  const scopes = registries.filter(([key]) => key !== 'registry');
  const yarn = {
    npmRegistryServer: registry,
    npmScopes: Object.fromEntries(
      scopes.map(([key, url]) => [key.replace(/^@|:registry$/g, ''), { npmRegistryServer: url }]),
    ),
    unsafeHttpWhitelist: registries.flatMap(([, url]) => URL.parse(url)?.hostname ?? []),
  };
  return {
    urls: registries.map(([, url]) => url),
    files: {
      '.npmrc': linesOf(registries),
      '.yarnrc': registry ? `registry "${registry}"\n` : '',
      '.yarnrc.yml': JSON.stringify(yarn),
    },
    caFiles: [cafile],
  };
}

async function python(env: NodeJS.ProcessEnv): Promise<Settings> {
  const config = pairsOf(await askHost('python3', ['-I', '-m', 'pip', 'config', 'list'], env));
  // Variables are listed first, and take precedence.
  const setting = (name: string): string | undefined => config.find(([key]) => key.endsWith(`.${name}`))?.[1];
  const names = ['index-url', 'extra-index-url', 'trusted-host'].filter(setting);

  const uvFile = await readSettings(
    join(env.XDG_CONFIG_HOME ?? homePath(env, '.config'), 'uv/uv.toml'),
    uvSchema,
  );
  const uvDefault = env.UV_DEFAULT_INDEX ?? env.UV_INDEX_URL ?? uvFile?.['index-url'];
  const index = [
    ...(uvFile?.index ?? []),
    ...(uvDefault ? [{ url: withoutLogin(uvDefault), default: true }] : []),
  ];
  return {
    urls: [...names.flatMap((name) => setting(name)?.split(/\s+/) ?? []), ...index.map(({ url }) => url)],
    files: {
      '.config/pip/pip.conf': ['[global]', ...names.map((name) => `${name} = ${setting(name)}`)].join('\n'),
      '.config/uv/uv.toml': stringifyToml({ index }),
    },
    caFiles: [setting('cert')],
  };
}

async function cargo(env: NodeJS.ProcessEnv): Promise<Settings> {
  const config = await readSettings(
    join(env.CARGO_HOME ?? homePath(env, '.cargo'), 'config.toml'),
    cargoSchema,
  );
  const { source = {}, registries = {}, http } = config ?? {};
  const addresses = [
    ...Object.values(source).map((each) => each.registry),
    ...Object.values(registries).map((each) => each.index),
  ];
  return {
    urls: addresses.flatMap((address) => address?.replace(/^sparse\+/, '') ?? []),
    files: { '.cargo/config.toml': stringifyToml({ source, registries }) },
    caFiles: [http?.cainfo],
  };
}

async function go(env: NodeJS.ProcessEnv): Promise<Settings> {
  const config = pairsOf(await askHost('go', ['env'], env)).filter(([key]) =>
    /^GO(NO)?(PROXY|SUMDB|PRIVATE)$/.test(key),
  );
  return {
    urls: config.flatMap(([, value]) => value.split(/[,| ]/)),
    files: { '.config/go/env': linesOf(config) },
  };
}

async function maven(env: NodeJS.ProcessEnv): Promise<Settings> {
  const xml = (await readOptional(homePath(env, '.m2/settings.xml'))).replace(/<!--.*?-->/gs, '');
  const mirrors = withoutLogin(xml.match(/<mirror>.*?<\/mirror>/gs)?.join('') ?? '');
  return {
    urls: mirrors.match(/(?<=<url>\s*)[^<\s]+/g) ?? [],
    files: { '.m2/settings.xml': `<settings><mirrors>${mirrors}</mirrors></settings>\n` },
  };
}

// Parsing drops every key that is not named here, tokens among them.
const address = z.string().transform(withoutLogin);
const uvSchema = z.object({
  'index-url': address.optional(),
  index: z
    .array(z.object({ url: address, name: z.string().optional(), default: z.boolean().optional() }))
    .optional(),
});
const cargoSchema = z.object({
  source: z
    .record(z.string(), z.object({ registry: address, 'replace-with': z.string() }).partial())
    .optional(),
  registries: z.record(z.string(), z.object({ index: address.optional() })).optional(),
  http: z.object({ cainfo: z.string().optional() }).optional(),
});

/** Runs outside any project, so only the host's own settings are read. A missing program has none. */
function askHost(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<string> {
  return new Promise((resolve) => {
    execFile(program, args, { env, cwd: '/', timeout: 30_000 }, (_error, output) => resolve(output));
  });
}

/** Lines of `key = "value"`, as npm, pip and Go print them. */
function pairsOf(output: string): [string, string][] {
  const matches = [...output.matchAll(/^([^\s;=]+) ?= ?["'](.*)["']/gm)];
  return matches.map(([, key = '', value = '']) => [key, withoutLogin(value.replaceAll('\\n', ' ').trim())]);
}

function linesOf(pairs: [string, string][]): string {
  return pairs.map(([key, value]) => `${key}=${value}\n`).join('');
}

function withoutLogin(text: string): string {
  return text.replace(/:\/\/[^/\s]*@/g, '://');
}

async function readSettings<Shape>(path: string, schema: z.ZodType<Shape>): Promise<Shape | undefined> {
  return schema.safeParse(parseToml(await readOptional(path))).data;
}

function readOptional(path: string): Promise<string> {
  return readFile(path, 'utf8').catch(() => '');
}

function homePath(env: NodeJS.ProcessEnv, path: string): string {
  return join(env.HOME ?? homedir(), path);
}
