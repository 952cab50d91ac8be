import { MusterError } from '@muster/events';
import type { ToolMeaning } from '../dialects/dialect.ts';
import { DIALECTS } from '../dialects/table.ts';
import { foldName, isSlipOf } from '../spelling.ts';
import { matchesWildcard } from './wildcard.ts';

export const READ_ONLY_TOOLS = ['read', 'glob', 'grep'];
export const CORE_TOOLS = [...READ_ONLY_TOOLS, 'bash', 'edit', 'write'];

/** Muster's own names, and those that people write whichever product a file is for. */
const MEANINGS: ToolMeaning[] = [
  [['*'], '* all all_tools'],
  [READ_ONLY_TOOLS, 'read-only'],
  [['read'], 'read'],
  [['glob'], 'glob'],
  [['grep'], 'grep'],
  [['edit'], 'edit edit_file'],
  [['write'], 'write'],
  [['bash'], 'bash terminal'],
  [['web_fetch'], 'web_fetch'],
  [['web_search'], 'web_search'],
  [['browser_read'], 'browser_read'],
  [['preview_screenshot'], 'preview_screenshot'],
  [['canvas_read'], 'canvas_read'],
  [['canvas_edit'], 'canvas_edit'],
  [['image_generate'], 'image_generate'],
  [['data_ingest'], 'data_ingest'],
  [['data_analyse'], 'data_analyse data_analyze'],
  [['task'], 'task subagent spawn_agent dispatch_agent subagent_invoke'],
  [['todo'], 'todo'],
  [['question'], 'question'],
  [['specialist_team'], 'specialist_team'],
  [['pair'], 'pair'],
  [[], 'none'],
];

const TOOLS = new Map(
  [...MEANINGS, ...DIALECTS.flatMap(({ tools }) => tools)].flatMap(([tools, names]) =>
    names.split(' ').map((name) => [foldName(name), tools] as const),
  ),
);

const POWERFUL_WORDS = /write|edit|bash|shell|terminal|exec|command/i;

export function isKnownTool(name: string): boolean {
  return TOOLS.has(foldName(name));
}

/** Muster's tools for a name in any dialect. An unknown name comes back as a pattern for MCP tools. */
export function toolsNamed(name: string): string[] {
  // Before a group's `/*` is dropped, which would turn every server's tools into every tool.
  if (/^(?:mcp_+\*|\*\/\*)$/i.test(name)) return ['*/*'];
  const known = TOOLS.get(foldName(name)) ?? TOOLS.get(foldName(name).replace(/\/\*$/, ''));
  if (known) return known;

  const lowerCase = name.toLowerCase();
  if (!lowerCase.startsWith('mcp__')) return [lowerCase.replace(/^mcp_/, '')];
  const [, server, ...tool] = lowerCase.split('__');
  return [`${server}/${tool.join('__') || '*'}`];
}

/** As `toolsNamed`, for a name that is being restricted, where passing over a typo would widen access. */
export function restrictedToolsNamed(name: string): string[] {
  if (isKnownTool(name) || name === '*/*' || /^mcp_[\w*.-]+$/i.test(name)) return toolsNamed(name);

  const [group = '', member] = name.split('/');
  if (member !== undefined && isKnownTool(group)) return toolsNamed(group);

  const intended = [...TOOLS.keys()].find((known) => known.length > 3 && isSlipOf(foldName(name), known));
  if (intended && !name.includes('*')) {
    throw new MusterError(`There is no tool called "${name}". Did you mean "${intended}"?`);
  }
  if (!/^[\w*./-]+$/.test(name) || (!/[*/]/.test(name) && POWERFUL_WORDS.test(name))) {
    throw new MusterError(
      `There is no tool called "${name}". Name one of ${CORE_TOOLS.join(', ')}, or a server/tool.`,
    );
  }
  return toolsNamed(name);
}

/** An MCP tool `server/tool` also answers to `server` and to `server_tool`. */
export function namesTool(pattern: string, tool: string): boolean {
  if (pattern === tool) return true;
  const lowerCase = tool.toLowerCase();
  const [server = '', member] = lowerCase.split('/');
  if (member === undefined) return matchesWildcard(pattern, lowerCase);
  const isServer = pattern === server && !isKnownTool(server);
  return (
    isServer || matchesWildcard(pattern, lowerCase) || matchesWildcard(pattern, lowerCase.replace('/', '_'))
  );
}
