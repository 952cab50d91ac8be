import type { Project } from '@muster/events';
import semver from 'semver';
import { z } from 'zod';
import type { Tree } from './installer.ts';
import { readManifest, readText } from './manifests.ts';

export interface Tool {
  title: string;
  /** Set-up fetches it when the host has none. */
  fetched?: boolean;
  versionArgument?: string;
  versionFiles?: string[];
  /** Its names in `.tool-versions`. */
  pluginNames?: string[];
  /** The operator that turns a pinned version into the range that will do in its place. */
  tolerance?: '^' | '~' | '>=';
  /** The programs that must come from the same installation. */
  companions?: string[];
}

const tools = {
  node: {
    title: 'Node.js',
    versionFiles: ['.nvmrc', '.node-version'],
    pluginNames: ['nodejs', 'node'],
    tolerance: '^',
    companions: ['npm', 'npx'],
  },
  npm: { title: 'npm' },
  pnpm: { title: 'pnpm', fetched: true },
  yarn: { title: 'Yarn', fetched: true },
  python3: {
    title: 'Python',
    versionFiles: ['.python-version'],
    pluginNames: ['python'],
    tolerance: '~',
    companions: ['python', 'pip', 'pip3'],
  },
  uv: { title: 'uv' },
  poetry: { title: 'Poetry' },
  cargo: {
    title: 'Rust',
    versionFiles: ['rust-toolchain.toml', 'rust-toolchain'],
    pluginNames: ['rust'],
    tolerance: '~',
    companions: ['rustc', 'rustdoc', 'rustfmt', 'cargo-fmt', 'cargo-clippy', 'clippy-driver'],
  },
  // Go fetches the version that go.mod names by itself.
  go: { title: 'Go', versionArgument: 'version' },
  java: {
    title: 'Java',
    versionArgument: '-version',
    versionFiles: ['.java-version'],
    pluginNames: ['java'],
    tolerance: '>=',
    companions: ['javac'],
  },
  mvn: { title: 'Maven' },
} satisfies Record<string, Tool>;

export type ToolName = keyof typeof tools;
export const TOOLS: Record<ToolName, Tool> = tools;

export const VERSION_FILES = [
  '.tool-versions',
  ...Object.values(TOOLS).flatMap((tool) => tool.versionFiles ?? []),
];

export interface Requirement {
  tool: ToolName;
  /** `preferred` and `accepted` are ranges. */
  version?: { file: string; preferred: string; accepted: string };
  /** The range that CI ran on. It comes before `version`, and the host need not have it. */
  inCi?: string;
}

const enginesSchema = z.object({ engines: z.object({ node: z.string() }) });

export async function requirementOf(tree: Tree, tool: ToolName): Promise<Requirement> {
  const { versionFiles = [], pluginNames = [], tolerance } = TOOLS[tool];
  for (const file of [...versionFiles, '.tool-versions']) {
    const lines = (await readText(tree, file)).split('\n').map((line) => line.replace(/#.*/, '').trim());
    const isAboutTool = (line: string): boolean => {
      if (file === '.tool-versions') return pluginNames.includes(line.split(/\s/)[0] ?? '');
      return lines.includes('[toolchain]') ? line.startsWith('channel') : line !== '';
    };
    // Names such as lts/* and nightly-2025-01-01 pin no number.
    const pinned = /(?<!(?:nightly|beta|lts).*)\d+(\.\d+){0,2}/.exec(lines.find(isAboutTool) ?? '')?.[0];
    if (!pinned) continue;
    return { tool, version: { file, preferred: pinned, accepted: `${tolerance}${lineOf(tool, pinned)}` } };
  }

  const range = tool === 'node' && (await readManifest(tree, 'package.json', enginesSchema))?.engines.node;
  if (!range || !semver.validRange(range)) return { tool };
  return { tool, version: { file: 'package.json', preferred: range, accepted: range } };
}

export function rangeInCi(tool: ToolName, runtimes: Project['runtimes']): string | undefined {
  const version = TOOLS[tool].pluginNames?.map((name) => runtimes?.[name]).find(Boolean);
  return version && lineOf(tool, version);
}

/** The part of a version that its compatible releases share: Node's 22, or Python's 3.12. */
function lineOf(tool: ToolName, version: string): string {
  return version.split('.', TOOLS[tool].tolerance === '~' ? 2 : 1).join('.');
}
