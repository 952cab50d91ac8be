import { randomUUID } from 'node:crypto';
import { MusterError } from '@muster/events';
import type { Remote } from '../repository.ts';
import type { Config, Env, Git } from './git.ts';
import { hasCommit } from './objects.ts';

const NETWORK_VARIABLES = /^(https?_proxy|all_proxy|no_proxy|GIT_SSL_CA(INFO|PATH)|SSL_CERT_(FILE|DIR))$/i;

const FETCH_CONFIG: Config = {
  'protocol.https.allow': 'always',
  'protocol.http.allow': 'always',
  'protocol.file.allow': 'always',
  // Git would send the token on to wherever a redirect leads.
  'http.followRedirects': 'false',
  'http.lowSpeedLimit': '1',
  'http.lowSpeedTime': '120',
  // A pack appears all at once, so a commit that another process can see is never missing its files.
  'fetch.unpackLimit': '1',
  'core.filesRefLockTimeout': '10000',
  'core.packedRefsTimeout': '10000',
};

const latestFetches = new Map<string, Promise<unknown>>();

/** A process fetches into a repository one call at a time, so that runs on one commit download it once. */
export async function fetchCommits(git: Git, host: Env, remote: Remote, wanted: string[]): Promise<string[]> {
  if ((await held(git, wanted)).every(Boolean)) return wanted;
  const turn = Promise.allSettled([latestFetches.get(git.directory)]);
  const commits = turn.then(() => fetchMissing(git, host, remote, wanted));
  latestFetches.set(git.directory, commits);
  return commits;
}

/** Each call fetches into refs of its own, so calls from any number of processes cannot disturb each other. */
async function fetchMissing(git: Git, host: Env, remote: Remote, wanted: string[]): Promise<string[]> {
  const known = await held(git, wanted);
  const namespace = `refs/incoming/${randomUUID()}`;
  const requests = wanted.map((name, index) => ({
    name,
    ref: known[index] ? name : `${namespace}/${index}`,
  }));
  const missing = requests.filter(({ name, ref }) => name !== ref);
  if (missing.length === 0) return wanted;

  const network = Object.fromEntries(Object.entries(host).filter(([name]) => NETWORK_VARIABLES.test(name)));
  const online = git.with(network, { ...FETCH_CONFIG, ...(await authorisation(remote)) });
  const options = ['--quiet', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules'];
  const refspecs = missing.map(({ name, ref }) => `+${name}:${ref}`);
  const { exitCode, errors } = await online.attempt(['fetch', ...options, '--', remote.url, ...refspecs]);
  if (exitCode !== 0) {
    const names = missing.map(({ name }) => name).join(', ');
    throw new MusterError(
      `Could not fetch ${names}. Check that it exists and that Muster may read it. ${errors}`,
    );
  }

  const commits = (await git.text(['rev-parse', ...requests.map(({ ref }) => `${ref}^{commit}`)])).split(
    '\n',
  );
  const updates = [
    ...[...new Set(commits)].map((commit) => `update refs/fetched/${commit} ${commit}\n`),
    ...missing.map(({ ref }) => `delete ${ref}\n`),
  ];
  // Sorted, so that racing transactions take their locks in one order.
  await online.run(['update-ref', '--stdin'], { input: updates.sort().join('') });
  return commits;
}

function held(git: Git, wanted: string[]): Promise<boolean[]> {
  return Promise.all(wanted.map(async (name) => isCommitId(name) && (await hasCommit(git, name))));
}

async function authorisation(remote: Remote): Promise<Config> {
  const token = await remote.token();
  if (token === undefined) return {};
  const credentials = Buffer.from(`x-access-token:${token}`).toString('base64');
  return { 'http.extraHeader': `Authorization: Basic ${credentials}` };
}

function isCommitId(name: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(name);
}
