import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { findToolchains, openEmptySession, type Sandbox, shellQuote } from '@muster/sandbox';
import semver from 'semver';
import { type Requirement, TOOLS } from './tools.ts';

const REMEMBER_MS = 5 * 60_000;

interface Found {
  path: string;
  version: string;
}

export interface Toolchain {
  /** Part of an installation's key. */
  versions: string[];
  /** Programs to put first on the PATH, because the project names their version. */
  programs: string[];
  /** The prefix that holds the chosen Node's headers, so a native module builds without fetching them. */
  nodeHeaders?: string;
  /** Says which version stands in for one of CI's that the host lacks. */
  otherRuntime?: string;
  problem?: string;
}

export interface ToolchainFinder {
  choose(requirements: Requirement[]): Promise<Toolchain>;
  /** What a script prints in an empty sandbox. */
  ask(script: string): Promise<string>;
}

/** Asks inside the sandbox, because a program that the host has and commands cannot run is still missing. */
export function createToolchainFinder(sandbox: Sandbox, env: NodeJS.ProcessEnv): ToolchainFinder {
  const answers = new Map<string, Promise<string>>();
  let prefixes: string[] | undefined;

  function ask(script: string): Promise<string> {
    const known = answers.get(script);
    if (known) return known;
    const answer = runOnce(sandbox, script);
    answers.set(script, answer);
    answer.catch(() => answers.delete(script));
    setTimeout(() => answers.delete(script), REMEMBER_MS).unref();
    return answer;
  }

  async function find({ tool, version }: Requirement): Promise<Found[]> {
    // A shim would read the project's version file, and refuse a version that is only near enough.
    const everywhere = (): string => {
      prefixes ??= findToolchains(env).prefixes;
      const installed = prefixes.map((prefix) => shellQuote(join(prefix, 'bin', tool))).join(' ');
      return `$(type -ap ${tool} | grep -v -e /shims/ -e /.cargo/) ${installed} /usr/lib/jvm/*/bin/${tool}`;
    };
    const output = await ask(`
      IFS=$'\\n'
      for path in ${version ? everywhere() : `$(type -p ${tool})`}; do
        said=$("$path" ${TOOLS[tool].versionArgument ?? '--version'} 2>&1) && echo "$path"$'\\t'$said
      done`);
    return [...output.matchAll(/^(.+)\t.*?(\d+\.\d+(?:\.\d+)?|(?<=")\d+)/gm)].map(
      ([, path = '', number = '']) => ({
        path,
        version: semver.coerce(number)?.version ?? number,
      }),
    );
  }

  /** The usual program stays if it is of CI's line, because a system's own may lack parts such as `venv`. */
  async function resolve(requirement: Requirement): Promise<Toolchain> {
    const { tool, version, inCi } = requirement;
    const found = await find(requirement);
    const usual = version ? undefined : found[0];
    if (!inCi || (usual && semver.satisfies(usual.version, inCi))) return pick(requirement, found);
    const asInCi = { tool, version: { file: 'CI', preferred: inCi, accepted: inCi } };
    const matching = pick(asInCi, await find(asInCi));
    if (!matching.problem) return matching;
    const used = choiceAmong(found, requirement)?.version;
    const otherRuntime =
      used && `CI ran on ${TOOLS[tool].title} ${inCi}, which Muster’s host lacks, so ${used} was used.`;
    return { ...pick(requirement, found), otherRuntime };
  }

  return {
    ask,
    async choose(requirements) {
      const choices = await Promise.all(requirements.map(resolve));
      return {
        versions: choices.flatMap(({ versions }) => versions),
        programs: choices.flatMap(({ programs }) => programs),
        nodeHeaders: choices.find(({ nodeHeaders }) => nodeHeaders)?.nodeHeaders,
        otherRuntime: choices.flatMap(({ otherRuntime }) => otherRuntime ?? []).join(' ') || undefined,
        problem: choices.find(({ problem }) => problem)?.problem,
      };
    },
  };
}

function choiceAmong(found: Found[], { version }: Requirement): Found | undefined {
  const within = (range: string): Found | undefined =>
    found.find((each) => semver.satisfies(each.version, range));
  return version ? (within(version.preferred) ?? within(version.accepted)) : found[0];
}

function pick({ tool, version }: Requirement, found: Found[]): Toolchain {
  const { title, fetched, companions = [] } = TOOLS[tool];
  const chosen = choiceAmong(found, { tool, version });
  if (chosen) {
    const programs = version ? [tool, ...companions].map((name) => join(chosen.path, '..', name)) : [];
    const prefix = join(chosen.path, '../..');
    const hasHeaders = tool === 'node' && existsSync(join(prefix, 'include/node/node.h'));
    return {
      versions: [`${chosen.path} ${chosen.version}`],
      programs,
      nodeHeaders: hasHeaders ? prefix : undefined,
    };
  }
  if (fetched) return { versions: [], programs: [] };

  const need = version
    ? `${version.file} asks for ${title} ${version.preferred}`
    : `This project needs ${title}`;
  const others = [...new Set(found.map((each) => each.version))].join(', ');
  const otherwise =
    version && others
      ? `make ${version.file} allow a version that the host has`
      : 'list only what the tests need under `setup:` in `.github/muster.yml`';
  const problem = `${need}, but Muster's host has ${others ? `only ${others}` : 'none'}. Install it there, on Muster's PATH, and restart Muster, or ${otherwise}.`;
  return { versions: [], programs: [], problem };
}

async function runOnce(sandbox: Sandbox, script: string): Promise<string> {
  await using session = await openEmptySession(sandbox, { env: { COREPACK_ENABLE_NETWORK: '0' } });
  const { outputFile } = await session.run({ script, timeoutMs: 60_000 });
  return await readFile(outputFile, 'utf8');
}
