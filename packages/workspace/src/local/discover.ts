import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { MusterError } from '@muster/events';
import { contains } from '@muster/sandbox';
import { execute } from '../execute.ts';
import { unlessMissing } from '../folder/folder.ts';
import { type Config, type Env, Git } from '../git/git.ts';
import { type History, layOut } from '../git/layout.ts';

/** What Muster needs to know of a user's repository. */
export interface Clone {
  root: string;
  /** Differs from the common folder in a linked worktree. */
  gitDirectory: string;
  git: Git;
  /** Absent before the first commit. */
  head?: string;
  history: History;
  objectFolders: string[];
  excludes: string[];
  /** The settings that say how the user's files differ from what git stores. */
  config: Config;
  identity: { name?: string; email?: string };
}

const OWN_VARIABLES =
  /^(PATH|HOME|XDG_CONFIG_HOME|GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|GIT_CEILING_DIRECTORIES)$/;
const CONVERSIONS = [
  'core.autocrlf',
  'core.eol',
  'core.filemode',
  'core.ignorecase',
  'core.precomposeunicode',
];

/** The only place where git reads the user's config. None of these commands can start a program that it names. */
export async function discover(directory: string, host: Env, plainGit?: string): Promise<Clone> {
  if (!existsSync(directory))
    throw new MusterError(`${directory} does not exist. Run Muster in a git repository.`);
  const env = Object.fromEntries(Object.entries(host).filter(([name]) => OWN_VARIABLES.test(name)));
  if (plainGit && !existsSync(join(directory, '.git'))) Object.assign(env, standIn(directory, plainGit, env));
  const ask = async (...args: string[]): Promise<{ lines: string[]; errors?: string }> => {
    const { exitCode, output, errors } = await execute('git', args, {
      cwd: directory,
      env: { ...env, LC_ALL: 'C' },
    });
    return exitCode === 0
      ? { lines: output.toString().split(args.includes('-z') ? '\0' : '\n') }
      : { lines: [], errors };
  };

  const [places, head, settings, excludesFile] = await Promise.all([
    ask(
      'rev-parse',
      '--path-format=absolute',
      '--show-toplevel',
      '--git-dir',
      '--git-common-dir',
      '--show-object-format',
    ),
    ask('rev-parse', '--quiet', '--verify', 'HEAD^{commit}'),
    ask('config', '-z', '--get-regexp', String.raw`^(core|user)\.`),
    ask('config', '--type=path', 'core.excludesFile'),
  ]);
  const [root, gitDirectory, common, objectFormat] = places.lines;
  if (!root || !gitDirectory || !common || !objectFormat) {
    throw new MusterError(
      `${directory} is not in a git repository that Muster can use. Run it in a clone, or run \`git init\` first. ` +
        `Git says: ${places.errors}`,
    );
  }

  // A key with no value means true.
  const values = new Map(
    settings.lines.map((entry) => entry.split('\n')).map(([key, value]) => [key, value ?? 'true']),
  );
  const globalExcludes =
    excludesFile.lines[0] ?? join(env.XDG_CONFIG_HOME ?? join(env.HOME ?? '/', '.config'), 'git', 'ignore');
  return {
    root,
    gitDirectory,
    git: Git.at(common, host),
    head: head.lines[0],
    history: { objectFormat, shallow: textOf(join(common, 'shallow')) },
    objectFolders: withAlternates(join(common, 'objects')),
    excludes: [resolve(root, globalExcludes), join(common, 'info', 'exclude')].flatMap(
      (file) => textOf(file) ?? [],
    ),
    config: Object.fromEntries(
      CONVERSIONS.flatMap((key) => (values.has(key) ? [[key, values.get(key) ?? '']] : [])),
    ),
    identity: {
      name: host.GIT_AUTHOR_NAME ?? values.get('user.name'),
      email: host.GIT_AUTHOR_EMAIL ?? values.get('user.email'),
    },
  };
}

/** Has git take a plain folder as the uncommitted work of an empty repository, so that nothing is written to it. */
function standIn(directory: string, plainGit: string, { HOME = homedir() }: Env): Env {
  if (contains(realpathSync(directory), HOME)) {
    throw new MusterError(
      `${directory} holds your home folder, which is too much to show an agent. Choose a project’s own folder.`,
    );
  }
  layOut(plainGit, { objectFormat: 'sha1', alternates: [], excludes: ['node_modules/', '.venv/'] });
  return { GIT_DIR: plainGit, GIT_WORK_TREE: directory };
}

function withAlternates(objects: string): string[] {
  const lines = textOf(join(objects, 'info', 'alternates'))?.split('\n') ?? [];
  return [
    objects,
    ...lines.map((line) => resolve(objects, line)).filter((path) => path !== objects && existsSync(path)),
  ];
}

function textOf(file: string): string | undefined {
  return unlessMissing(() => readFileSync(file, 'utf8'));
}
