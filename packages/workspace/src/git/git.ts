import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { MusterError } from '@muster/events';
import { execute, type Outcome } from '../execute.ts';

export type Env = Record<string, string | undefined>;
export type Config = Record<string, string>;

interface Call {
  input?: Buffer | string;
  signal?: AbortSignal;
}

/** These outrank any config file, which matters for the few commands that run in a user's own repository. */
const SAFE_CONFIG: Config = {
  'core.hooksPath': '/dev/null',
  'core.fsmonitor': 'false',
  'core.quotePath': 'false',
  'core.abbrev': '10',
  'gc.autoDetach': 'false',
  'maintenance.auto': 'false',
  'protocol.allow': 'never',
  'checkout.workers': '0',
};

/** Host-side git. It is always told where its git folder is, so it never discovers one that an agent made. */
export class Git {
  readonly directory: string;
  readonly #env: Env;
  readonly #config: Config;

  constructor(directory: string, env: Env, config: Config = {}) {
    this.directory = directory;
    this.#env = env;
    this.#config = config;
  }

  static at(directory: string, host: Env): Git {
    return new Git(directory, { PATH: host.PATH });
  }

  with(env: Env, config: Config = {}): Git {
    return new Git(this.directory, { ...this.#env, ...env }, { ...this.#config, ...config });
  }

  async attempt(args: string[], call: Call = {}): Promise<Outcome> {
    const env = this.#environment();
    return execute('git', args, { ...call, env, cwd: env.GIT_WORK_TREE ?? this.directory });
  }

  async run(args: string[], call: Call = {}): Promise<Buffer> {
    const { exitCode, output, errors } = await this.attempt(args, call);
    if (exitCode !== 0) throw new MusterError(`git ${args[0]} failed: ${errors}`);
    return output;
  }

  async text(args: string[], call: Call = {}): Promise<string> {
    return (await this.run(args, call)).toString().trimEnd();
  }

  /** For a command that answers one line after another. It is out of the terminal's group, so Ctrl-C leaves it to Muster. */
  start(args: string[]): ChildProcess {
    return spawn('git', args, {
      env: this.#environment(),
      cwd: '/',
      detached: true,
      stdio: ['pipe', 'pipe', 'ignore'],
    });
  }

  /** Lends an empty index that no other call shares. */
  async withIndex<Result>(use: (git: Git, file: string) => Promise<Result>): Promise<Result> {
    const file = join(this.directory, `index-${randomUUID()}`);
    try {
      return await use(this.with({ GIT_INDEX_FILE: file }), file);
    } finally {
      await rm(file, { force: true });
    }
  }

  #environment(): Env {
    const settings = Object.entries({ ...SAFE_CONFIG, ...this.#config });
    const env: Env = {
      ...this.#env,
      LC_ALL: 'C',
      GIT_DIR: this.directory,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_ATTR_NOSYSTEM: '1',
      GIT_LITERAL_PATHSPECS: '1',
      GIT_TERMINAL_PROMPT: '0',
      GIT_CONFIG_COUNT: String(settings.length),
    };
    for (const [index, [key, value]] of settings.entries()) {
      env[`GIT_CONFIG_KEY_${index}`] = key;
      env[`GIT_CONFIG_VALUE_${index}`] = value;
    }
    return env;
  }
}
