import type { Dialect } from './dialect.ts';

export const claudeCode: Dialect = {
  keys: { thinking_level: ['effort'], max_cost: ['max_budget_usd'] },
  tools: [
    [['glob'], 'LS'],
    [['edit'], 'MultiEdit'],
    [['bash'], 'PowerShell'],
    [['task'], 'Agent'],
    [['todo'], 'TodoWrite TaskCreate TaskList TaskUpdate TaskGet'],
    [['question'], 'AskUserQuestion'],
    [[], 'BashOutput KillShell KillBash TodoRead TaskOutput TaskStop SlashCommand'],
  ],
  narrowTools: { NotebookEdit: 'Edit(*.ipynb)', NotebookRead: 'Read(*.ipynb)' },
  notAgents: /(^|\/)(CLAUDE|SKILL)\.md$/,
};
