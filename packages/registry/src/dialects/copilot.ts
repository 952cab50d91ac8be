import type { Dialect } from './dialect.ts';

export const copilot: Dialect = {
  keys: { thinking_level: ['reasoning_effort'], user_invocable: ['user_invokable'] },
  tools: [
    [['read'], 'view read/readFile search/readFile'],
    [['glob'], 'list_dir file_search search/fileSearch search/listDirectory'],
    [['grep'], 'text_search search/textSearch'],
    [['glob', 'grep'], 'search'],
    // `codebase` returns the files' contents, and many older files name no other way to read.
    [['read', 'glob', 'grep'], 'codebase search/codebase'],
    [['edit'], 'str_replace'],
    [['write'], 'create create_file edit/createFile'],
    [['edit', 'write'], 'editFiles edit/editFiles edit/*'],
    [['bash'], 'shell execute runCommands run_in_terminal execute/runInTerminal runCommands/runInTerminal'],
    [['web_fetch'], 'fetch web/fetch fetch_webpage'],
    [['web_fetch', 'web_search'], 'web'],
    [['task'], 'custom-agent runSubagent agent/runSubagent'],
    [['todo'], 'todos'],
    [['question'], 'askQuestions vscode/askQuestions'],
  ],
  notAgents: /\.(prompt|instructions)\.md$/i,
  widerTools: {
    path: /\.(agent|chatmode)\.(md|markdown)$/i,
    toolName: /^(search|execute|codebase|web|(read|search|execute|edit|web)\/.*)$/,
    // Its `edit` is a group that also creates files.
    meanings: new Map([['edit', ['edit', 'write']]]),
  },
};
