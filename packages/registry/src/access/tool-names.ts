import { MusterError } from '@muster/events';
import { fold, isSlipOf } from '../spelling.ts';
import { matchesWildcard } from './wildcard.ts';

export const READ_ONLY_TOOLS = ['read', 'glob', 'grep'];
export const CORE_TOOLS = [...READ_ONLY_TOOLS, 'bash', 'edit', 'write'];

/** What each product's names mean here. A name that does less than our tool (`runTests`) is left out on purpose. */
const MEANINGS: [tools: string[], spellings: string][] = [
  [['*'], '* all all_tools'],
  [READ_ONLY_TOOLS, 'read-only'],
  [['read'], 'read view read_file read_many_files read/readFile search/readFile'],
  [['glob'], 'glob ls list list_directory list_dir file_search search/fileSearch search/listDirectory'],
  [['grep'], 'grep grep_search search_file_content text_search search/textSearch'],
  [['glob', 'grep'], 'search'],
  // `codebase` returns the files' contents, and many older Copilot files name no other way to read.
  [READ_ONLY_TOOLS, 'codebase search/codebase'],
  [['edit'], 'edit MultiEdit replace edit_file str_replace'],
  [['write'], 'write write_file create create_file edit/createFile'],
  [['edit', 'write'], 'editFiles edit/editFiles edit/* patch apply_patch'],
  [['bash'], 'bash shell execute powershell terminal run_shell_command runCommands run_in_terminal'],
  [['bash'], 'execute/runInTerminal runCommands/runInTerminal'],
  [['web_fetch'], 'web_fetch fetch web/fetch fetch_webpage'],
  [['web_search'], 'web_search google_web_search'],
  [['web_fetch', 'web_search'], 'web'],
  [['browser_read'], 'browser_read'],
  [['preview_screenshot'], 'preview_screenshot'],
  [['canvas_read'], 'canvas_read'],
  [['canvas_edit'], 'canvas_edit'],
  [['image_generate'], 'image_generate'],
  [['data_ingest'], 'data_ingest'],
  [['data_analyse'], 'data_analyse data_analyze'],
  [
    ['task'],
    'task agent custom-agent subagent runSubagent agent/runSubagent spawn_agent dispatch_agent subagent_invoke',
  ],
  [['todo'], 'todo todos TodoWrite write_todos TaskCreate TaskList TaskUpdate TaskGet'],
  [['question'], 'question ask_user AskUserQuestion askQuestions vscode/askQuestions'],
  [['specialist_team'], 'specialist_team'],
  [['pair'], 'pair'],
  [[], 'none BashOutput KillShell KillBash TodoRead TaskOutput TaskStop SlashCommand'],
];

const TOOLS = new Map(
  MEANINGS.flatMap(([tools, spellings]) =>
    spellings.split(' ').map((spelling) => [fold(spelling), tools] as const),
  ),
);

const POWERFUL_WORDS = /write|edit|bash|shell|terminal|exec|command/i;

export function isKnownTool(name: string): boolean {
  return TOOLS.has(fold(name));
}

/** Muster's tools for a name in any dialect. An unknown name comes back as a pattern for MCP tools. */
export function toolsNamed(name: string): string[] {
  // Before a group's `/*` is dropped, which would turn every server's tools into every tool.
  if (/^(?:mcp_+\*|\*\/\*)$/i.test(name)) return ['*/*'];
  const known = TOOLS.get(fold(name)) ?? TOOLS.get(fold(name).replace(/\/\*$/, ''));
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

  const intended = [...TOOLS.keys()].find((known) => known.length > 3 && isSlipOf(fold(name), known));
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
