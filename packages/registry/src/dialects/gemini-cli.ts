import type { Dialect } from './dialect.ts';

export const geminiCli: Dialect = {
  keys: { allowed_tools: ['core_tools', 'include_tools'], disallowed_tools: ['exclude_tools'] },
  tools: [
    [['read'], 'read_file read_many_files'],
    [['glob'], 'list_directory'],
    [['grep'], 'grep_search search_file_content'],
    [['edit'], 'replace'],
    [['write'], 'write_file'],
    [['bash'], 'run_shell_command'],
    [['web_search'], 'google_web_search'],
    [['todo'], 'write_todos'],
    [['question'], 'ask_user'],
  ],
  // An underscore marks a draft.
  notAgents: /(^|\/)(GEMINI\.md$|\.gemini\/agents\/_)/,
};
