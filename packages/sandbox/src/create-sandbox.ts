import { bubblewrapSandbox } from './bubblewrap/bubblewrap.ts';
import { DEFAULT_LIMITS } from './limits.ts';
import { macosSandbox } from './macos.ts';
import type { Limits, Sandbox } from './sandbox.ts';

export interface SandboxOptions {
  /** The host's environment. It says where bubblewrap and the toolchains are; commands never get it. */
  env: NodeJS.ProcessEnv;
  limits?: Partial<Limits>;
}

export function createSandbox({ env, limits }: SandboxOptions): Sandbox {
  const create = process.platform === 'darwin' ? macosSandbox : bubblewrapSandbox;
  const chosen = Object.entries(limits ?? {}).filter(([, limit]) => limit !== undefined);
  return create(env, { ...DEFAULT_LIMITS, ...Object.fromEntries(chosen) });
}
