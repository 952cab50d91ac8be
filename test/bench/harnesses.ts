import { join } from 'node:path';
import type { ScriptedProvider, Turn } from '../models/scripted-model.ts';
import { bash, call, edit, read } from '../support/scripts.ts';
import { writeFiles } from '../support/shop.ts';

/** How to start a coding agent's command line, and how it spells each step. */
export interface Harness {
  provider: ScriptedProvider;
  command(task: string): string[];
  /** Points it at the scripted model, and gives any variables that takes. */
  configure(home: string, modelEnv: Record<string, string>): Record<string, string>;
  bash(command: string): Turn;
  grep(pattern: string): Turn;
  read(path: string): Turn;
  edit(path: string, old: string, replacement: string): Turn;
}

export const MUSTER: Harness = {
  provider: 'anthropic',
  command: (task) => ['muster', 'run', 'debugger', task, '--no-review', '--json'],
  configure: (_home, modelEnv) => modelEnv,
  bash,
  grep: (pattern) => call('grep', { pattern }),
  read,
  edit,
};

const CLAUDE_FLAGS =
  '--bare --output-format json --permission-mode acceptEdits --allowedTools Bash,Read,Edit';

export const CLAUDE_CODE: Harness = {
  provider: 'anthropic',
  command: (task) => ['claude', '-p', task, ...CLAUDE_FLAGS.split(' ')],
  configure: (_home, modelEnv) => ({
    ...modelEnv,
    DISABLE_AUTOUPDATER: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  }),
  bash: (command) => call('Bash', { command }),
  grep: (pattern) => call('Bash', { command: grepCommand(pattern) }),
  read: (file_path) => call('Read', { file_path }),
  edit: (file_path, old_string, new_string) => call('Edit', { file_path, old_string, new_string }),
};

export const PI: Harness = {
  provider: 'openai',
  command: (task) => ['pi', '-p', '--provider', 'mock', '--model', 'mock-1', task],
  configure(home, { OPENAI_BASE_URL: baseUrl }) {
    const models = [{ id: 'mock-1', contextWindow: 200_000 }];
    const mock = { baseUrl, api: 'openai-completions', apiKey: 'dummy', models };
    writeFiles(join(home, '.pi/agent'), { 'models.json': JSON.stringify({ providers: { mock } }) });
    return { PI_OFFLINE: '1' };
  },
  bash,
  grep: (pattern) => bash(grepCommand(pattern)),
  read,
  edit: (path, oldText, newText) => call('edit', { path, edits: [{ oldText, newText }] }),
};

function grepCommand(pattern: string) {
  return `grep -rn ${pattern} src test`;
}
