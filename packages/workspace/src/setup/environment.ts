import { CA_VARIABLES } from './host-registries.ts';
import type { Plan } from './plan.ts';

/** Both under the sandbox's home. */
export const CA_BUNDLE = '.muster/authorities.pem';
export const CHOSEN_PROGRAMS = '.muster/bin';

// For a project's own `setup:`, whose commands cannot be given flags.
const SCRIPTS_OFF = {
  npm_config_ignore_scripts: 'true',
  pnpm_config_ignore_scripts: 'true',
  YARN_ENABLE_SCRIPTS: 'false',
  PIP_ONLY_BINARY: ':all:',
  UV_NO_BUILD: '1',
  POETRY_INSTALLER_ONLY_BINARY: ':all:',
};

export function installEnvironment(
  plan: Plan,
  own: Record<string, string>,
  restricted: boolean,
): Record<string, string> {
  const shared = sharedEnvironment(plan);
  return {
    ...shared,
    ...Object.fromEntries(CA_VARIABLES.map((name) => [name, `~/${CA_BUNDLE}`])),
    // Toolchains are read-only, so global installs go to the home.
    npm_config_prefix: '~/.local',
    PIP_BREAK_SYSTEM_PACKAGES: '1',
    ...own,
    ...(restricted && SCRIPTS_OFF),
    PATH: shared.PATH,
  };
}

export function offlineEnvironment(plan: Plan): Record<string, string> {
  const offline = plan.managers.flatMap(({ offlineEnv = {} }) => Object.entries(offlineEnv));
  return { ...sharedEnvironment(plan), ...Object.fromEntries(offline) };
}

function sharedEnvironment({ managers, folders }: Plan): Record<string, string> & { PATH: string } {
  const environments = [...folders, '.'].map((folder) => `${folder}/.venv/bin`).join(':');
  return {
    ...Object.fromEntries(managers.flatMap(({ env = {} }) => Object.entries(env))),
    npm_config_update_notifier: 'false',
    PIP_DISABLE_PIP_VERSION_CHECK: '1',
    PATH: `${environments}:~/.local/bin:~/${CHOSEN_PROGRAMS}:~/.cargo/bin:~/go/bin`,
  };
}
