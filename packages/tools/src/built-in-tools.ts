import { MusterError } from '@muster/events';
import type { Tool } from '@muster/runner';
import { bashTool } from './shell/bash.ts';
import { editTool } from './files/edit.ts';
import { globTool } from './files/glob.ts';
import { grepTool } from './files/grep.ts';
import { pairTool } from './agents/pair.ts';
import { questionTool } from './conversation/question.ts';
import { readTool } from './files/read.ts';
import { specialistTeamTool } from './agents/specialist-team.ts';
import { taskTool } from './agents/task.ts';
import { todoTool } from './conversation/todo.ts';
import type { Workbench } from './workbench.ts';
import { writeTool } from './files/write.ts';

/**
 * Every tool, by the name that agent files use. A new one is a file and a line here.
 * Descriptions and schemas are paid for on every request, so advice belongs in the result that calls for it.
 */
const TOOLS: Record<string, (workbench: Workbench) => Tool | Promise<Tool>> = {
  read: readTool,
  glob: globTool,
  grep: grepTool,
  bash: bashTool,
  edit: editTool,
  write: writeTool,
  question: () => questionTool,
  todo: () => todoTool,
  task: taskTool,
  pair: pairTool,
  specialist_team: specialistTeamTool,
  web_search: async (workbench) => (await import('./web/web-search.ts')).webSearchTool(workbench),
  web_fetch: async (workbench) => (await import('./web/web-fetch.ts')).webFetchTool(workbench),
  browser_read: async (workbench) => (await import('./web/browser-read.ts')).browserReadTool(workbench),
  preview_screenshot: async (workbench) =>
    (await import('./canvas/preview-screenshot.ts')).previewScreenshotTool(workbench),
  canvas_read: async (workbench) => (await import('./canvas/canvas-read.ts')).canvasReadTool(workbench),
  canvas_edit: async (workbench) => (await import('./canvas/canvas-edit.ts')).canvasEditTool(workbench),
  image_generate: async (workbench) =>
    (await import('./canvas/image-generate.ts')).imageGenerateTool(workbench),
  data_ingest: async (workbench) => (await import('./data/data-ingest.ts')).dataIngestTool(workbench),
  data_analyse: async (workbench) => (await import('./data/data-analyse.ts')).dataAnalyseTool(workbench),
};

export const TOOL_NAMES: string[] = Object.keys(TOOLS);

const WITHOUT_FILES = new Set(['question', 'todo', 'task', 'web_search', 'web_fetch', 'browser_read']);

export function usesFiles(tool: string): boolean {
  return TOOL_NAMES.includes(tool) && !WITHOUT_FILES.has(tool);
}

export function isMcpTool(tool: string): boolean {
  return tool.includes('/');
}

/** Makes only the named tools, so that an agent pays for no other's loading: ours, then plugins', then MCP servers'. */
export async function toolsNamed(names: string[], workbench: Workbench): Promise<Tool[]> {
  const added = names
    .filter((name) => !TOOL_NAMES.includes(name) && !isMcpTool(name))
    .map((name) => addedTool(name, workbench));
  const wanted = Object.entries(TOOLS).filter(([name]) => names.includes(name));
  const own = await Promise.all(wanted.map(async ([, make]) => make(workbench)));
  const servers = Map.groupBy(names.filter(isMcpTool), (name) => name.slice(0, name.indexOf('/')));
  const served = [...servers].map(async ([server, grants]) =>
    (await import('./mcp/mcp-tools.ts')).mcpTools(server, grants, workbench),
  );
  return [...own, ...added, ...(await Promise.all(served)).flat()];
}

function addedTool(name: string, { settings }: Workbench): Tool {
  const tool = settings.added?.get(name);
  if (tool) return tool;
  throw new MusterError(`This worker has no tool called ${name}. Give it the plugin that adds one.`);
}
