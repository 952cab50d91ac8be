import type { Tool } from '@muster/runner';
import { bashTool } from './bash.ts';
import { editTool } from './edit.ts';
import { globTool } from './glob.ts';
import { grepTool } from './grep.ts';
import { questionTool } from './question.ts';
import { readTool } from './read.ts';
import { todoTool } from './todo.ts';
import type { Workbench } from './workbench.ts';
import { writeTool } from './write.ts';

/** Descriptions and schemas are paid for on every request, so advice belongs in the result that calls for it. */
export function coreTools(workbench: Workbench): Tool[] {
  return [
    readTool(workbench),
    globTool(workbench),
    grepTool(workbench),
    bashTool(workbench),
    editTool(workbench),
    writeTool(workbench),
    questionTool,
    todoTool,
  ];
}
