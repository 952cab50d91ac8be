const PROJECT_INSTALL = String.raw`npm (?:ci|install|i)|pnpm (?:install|i)|yarn(?: install)?|uv (?:sync|lock)|poetry (?:install|lock)|cargo fetch|go mod download|(?:python3? -m )?pip3? install (?:-r \S+\.txt|(?:-e )?["']?\.(?:\[[\w,-]+\])?["']?)`;
/** Fetches a tool for the machine rather than the project's dependencies. */
const TOOL_INSTALL = String.raw`(?:sudo )?apt(?:-get)? (?:-\S+ )*(?:update|install)|brew install|corepack (?:enable|prepare)|npm (?:install|i) (?:-g|--global)|(?:python3? -m |uv )?pip3? install|npx playwright install`;
const FLAGS = String.raw`(?: +(?:--prefix \S+|-(?!g\b|-global\b|-version\b|v\b)[\w=./-]+))*`;
const FROZEN = /npm ci|--(?:frozen|immutable|locked)/;

const PROJECT_INSTALLS = statements(`(?:${PROJECT_INSTALL})${FLAGS}`);
const TOOL_INSTALLS = statements(String.raw`(?:${TOOL_INSTALL})(?:\\\n|[^\n;&|])*`);

/** Whether a script has a plain install, such as `npm ci`, that set-up can stand in for. */
export function hasInstall(script: string): boolean {
  return script.search(PROJECT_INSTALLS) >= 0;
}

/** Whether it has one that would bring a lockfile up to date. */
export function updatesLockfile(script: string): boolean {
  return script.matchAll(PROJECT_INSTALLS).some(([install]) => !FROZEN.test(install));
}

/** With no network a plain install could only undo what set-up has done. */
export function withoutInstalls(script: string): string {
  return script.replace(PROJECT_INSTALLS, 'true');
}

export function withoutToolInstalls(script: string): string {
  return script.replace(TOOL_INSTALLS, 'true');
}

function statements(pattern: string): RegExp {
  return new RegExp(String.raw`(?<=(?:^|&&|[;(])[ \t]*)${pattern}(?=[ \t]*(?:$|&&|[;)|]|2?>))`, 'gm');
}
