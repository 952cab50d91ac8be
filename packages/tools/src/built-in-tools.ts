import type { Tool } from '@muster/runner';
import { bashTool } from './bash.ts';
import { editTool } from './edit.ts';
import { globTool } from './glob.ts';
import { grepTool } from './grep.ts';
import { pairTool } from './pair.ts';
import { questionTool } from './question.ts';
import { readTool } from './read.ts';
import { specialistTeamTool } from './specialist-team.ts';
import { taskTool } from './task.ts';
import { todoTool } from './todo.ts';
import type { Workbench } from './workbench.ts';
import { writeTool } from './write.ts';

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
  web_search: async (workbench) => (await import('./web-search.ts')).webSearchTool(workbench),
  web_fetch: async (workbench) => (await import('./web-fetch.ts')).webFetchTool(workbench),
  browser_read: async (workbench) => (await import('./browser-read.ts')).browserReadTool(workbench),
  preview_screenshot: async (workbench) =>
    (await import('./preview-screenshot.ts')).previewScreenshotTool(workbench),
  canvas_read: async (workbench) => (await import('./canvas-read.ts')).canvasReadTool(workbench),
  canvas_edit: async (workbench) => (await import('./canvas-edit.ts')).canvasEditTool(workbench),
  image_generate: async (workbench) => (await import('./image-generate.ts')).imageGenerateTool(workbench),
  data_ingest: async (workbench) => (await import('./data-ingest.ts')).dataIngestTool(workbench),
  data_analyse: async (workbench) => (await import('./data-analyse.ts')).dataAnalyseTool(workbench),
};

export const TOOL_NAMES: string[] = Object.keys(TOOLS);

/** Makes only the named tools, so that an agent pays for no other's loading. */
export function builtInTools(names: string[], workbench: Workbench): Promise<Tool[]> {
  const wanted = Object.entries(TOOLS).filter(([name]) => names.includes(name));
  return Promise.all(wanted.map(async ([, make]) => make(workbench)));
}
