import { MusterError, type ToolResult } from '@muster/events';
import type { ToolContext } from '@muster/runner';
import type { Workspace } from '@muster/workspace';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { beforeEach, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { createWorkspace } from '../../../test/support/workspace.ts';
import { toolsNamed } from './built-in-tools.ts';
import type { Workbench } from './workbench.ts';

let workspace: Workspace;

async function open(setup: string[]) {
  const files = {
    'README.md': 'Shop\n',
    'find/cart.js': 'const a = 1;\nfunction Total() {}\nconst b = 2;\n',
    'find/secret.js': 'total\n',
  };
  return (await createWorkspace(files, { setup })).workspace;
}

beforeEach(async () => {
  workspace = await open([]);
});

function toolsOf(on: Workspace) {
  const heldBack = (path: string) =>
    path.startsWith('.github/') ? 'Workflows are not published.' : undefined;
  const names = ['read', 'glob', 'grep', 'bash', 'edit', 'write', 'question', 'todo'];
  return toolsNamed(names, { workspace: on, commandTimeMs: 30_000, heldBack } as Workbench);
}

async function toolNamed(name: string, tools = toolsOf(workspace)) {
  return (await tools).find((tool) => tool.name === name)!;
}

/** Calls a tool as the runner does. */
async function call(
  name: string,
  input: object,
  overrides: Partial<ToolContext> = {},
  tools = toolsOf(workspace),
): Promise<ToolResult> {
  const tool = await toolNamed(name, tools);
  const context: ToolContext = {
    callId: 'call',
    signal: new AbortController().signal,
    mayRead: () => true,
    refusalsOf: async () => new Map(),
    ask: () => Promise.reject(new Error('Nobody is there.')),
    ...overrides,
  };
  return tool.execute(tool.input.parse(input), context).catch((error: unknown) => {
    if (error instanceof MusterError) return { status: 'failed', output: error.message, outcome: 'failed' };
    throw error;
  });
}

const outputOf = async (...args: Parameters<typeof call>) => (await call(...args)).output;
const put = (path: string, content: string | Buffer) => workspace.files.write(path, Buffer.from(content));
const bytesOf = (path: string) => workspace.files.read(path, 1e6);
const rows = (count: number, row: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => `${row(index + 1)}\n`).join('');

test('the six file and shell tools are described in about 400 tokens', async () => {
  const described = (await toolsOf(workspace)).slice(0, 6).map(({ name, description, input }) => {
    const { $schema: _dialect, ...parameters } = z.toJSONSchema(input, { io: 'input' });
    return { name, description, parameters };
  });
  expect(described.map(({ name }) => name)).toEqual(['read', 'glob', 'grep', 'bash', 'edit', 'write']);
  expect(countTokens(JSON.stringify(described))).toBeLessThan(400);
});

describe('read', () => {
  test('numbers lines, and hides CRLF and the byte-order mark', async () => {
    await put('read/windows.txt', '\uFEFFone\r\ntwo\r\n');
    expect(await call('read', { path: 'read/windows.txt' })).toEqual({
      status: 'done',
      output: '1\tone\n2\ttwo',
      outcome: '2 lines',
    });
  });

  test('following the offsets gives every line once', async () => {
    const line = (number: number) => `line ${number} of a file that is too long for one result`;
    await put('read/long.txt', rows(3_000, line));
    const pages: string[] = [];
    for (let offset: number | undefined = 1; offset;) {
      const [page, next]: string[] = (await outputOf('read', { path: 'read/long.txt', offset })).split(
        /\n\[3000 lines in all. Continue with offset (\d+)/,
      );
      pages.push(`${page}\n`);
      offset = next ? Number(next) : undefined;
    }
    expect(pages.length).toBeGreaterThan(1);
    expect(pages.join('')).toBe(rows(3_000, (number) => `${number}\t${line(number)}`));
  });

  test('a cut line can be read alone', async () => {
    await put('read/wide.js', `${'x'.repeat(5_000)}END\n`);
    expect(await outputOf('read', { path: 'read/wide.js' })).toMatch(/3003 more characters.*limit 1/s);
    expect(await outputOf('read', { path: 'read/wide.js', limit: 1 })).toMatch(/END$/);
  });

  test('names the cause and the next step', async () => {
    await put('read/logo.png', Buffer.of(0x89, 0x50, 0, 1));
    await put('read/empty.txt', '');
    await call('bash', { command: 'truncate -s 40M read/huge.csv' });
    expect(await outputOf('read', { path: 'read/logo.png' })).toMatch(/is binary.*use a command/);
    expect(await outputOf('read', { path: 'read/huge.csv' })).toMatch(/too large.*grep/);
    expect(await outputOf('read', { path: 'read' })).toMatch(/is a folder.*glob/);
    expect(await outputOf('read', { path: 'read/gone.txt' })).toMatch(/does not exist.*glob/);
    expect(await outputOf('read', { path: 'read/empty.txt' })).toBe('read/empty.txt is empty.');
    expect(await outputOf('read', { path: 'README.md', offset: 9 })).toMatch(/only 1 line.*smaller offset/);
  });
});

describe('glob and grep', () => {
  test('leave out files that the agent may not read', async () => {
    const rules = { mayRead: (path: string) => !path.includes('secret') };
    expect(await call('glob', { pattern: 'find/*.js' })).toMatchObject({ outcome: '2 files' });
    expect(await call('glob', { pattern: 'find/*.js' }, rules)).toMatchObject({
      output: expect.stringMatching(/^find\/cart\.js\n\[Permission rules keep 1 file out/),
      outcome: '1 file',
    });
    expect(await call('grep', { pattern: '(?i)total', path: 'find' })).toMatchObject({
      outcome: '2 matches',
    });
    expect(await call('grep', { pattern: '(?i)total', path: 'find', context: 1 }, rules)).toMatchObject({
      output: expect.stringContaining(
        'find/cart.js\n1-const a = 1;\n2:function Total() {}\n3-const b = 2;\n[Permission',
      ),
      outcome: '1 match',
    });
    expect(await outputOf('grep', { pattern: 'total', path: 'find/secret.js' }, rules)).toMatch(
      /^No matches/,
    );
  });

  test('say what was cut', async () => {
    await call('bash', {
      command: 'mkdir -p many/a many/z && touch many/a/{1..210} many/z/last && seq 500 > many/a/1',
    });
    expect(await outputOf('glob', { pattern: 'many/**' })).toContain(
      '[11 more, in many/a/ (10), many/z/ (1).',
    );
    expect(await call('grep', { pattern: '\\d', path: 'many' })).toMatchObject({
      output: expect.stringMatching(/100:100\n\[More matches exist/),
      outcome: '100+ matches',
    });
  });

  test('grep shows the match in a very long line', async () => {
    await put('bundle.min.js', `${'x;'.repeat(5_000)}applyDiscount(10)${';y'.repeat(5_000)}`);
    const output = await outputOf('grep', { pattern: '\\bapplyDiscount\\(', glob: '*.min.js' });
    expect(output).toContain('applyDiscount(10)');
    expect(output.length).toBeLessThan(400);
  });

  test('grep explains a bad pattern', async () => {
    expect(await call('grep', { pattern: 'total(' })).toMatchObject({
      status: 'failed',
      output: expect.stringContaining('unclosed group'),
    });
  });
});

describe('bash', () => {
  test('gives both streams and the exit code', async () => {
    expect(await call('bash', { command: 'true' })).toEqual({
      status: 'done',
      output: '[exit 0]',
      outcome: 'exit 0',
      exitCode: 0,
    });
    expect(await call('bash', { command: 'echo out; echo err >&2; exit 3' })).toEqual({
      status: 'failed',
      output: 'out\nerr\n[exit 3]',
      outcome: 'exit 3',
      exitCode: 3,
    });
  });

  test.each([
    ['sh -c "exit 3" 2>&1 | tail -5', 3],
    ['sh -c "seq 100000; exit 3" | head -1', 3],
    ['sh -c "exit 3"; echo done', 3],
    ["set -e; CODE=3 sh -c 'exit $CODE' >log || true; tail log", 3],
    ['for code in 3 0; do sh -c "exit $code"; done', 3],
    ['echo é🙂; if sh <<END\nexit 3\nEND\nthen echo ok; fi', 3],
    ['sh -c "exit 3"; exit 4', 4],
    ['sh -ec "seq 100000" | grep -q 1 && echo found', 0],
    ['sh -c yes | head -1', 0],
    ['set -eu; ! sh -c "exit 3"; sh -c "exit 3" || sh -c true; grep x absent || ls', 0],
    ['sh -c "exit 3" & wait; until sh -c "test -f up"; do touch up; done', 0],
  ])('gives %j the exit code of what it is about', async (command, exitCode) => {
    expect(await call('bash', { command })).toMatchObject({ exitCode });
  });

  test('keeps a buried failure, and the rest is open to read, grep and later commands', async () => {
    const output = await outputOf('bash', {
      command: 'seq 100000; echo "AssertionError: 0 != 180"; seq 100000; exit 1',
    });
    expect(output).toContain('AssertionError: 0 != 180');
    const path = /Cut from 200001 lines.* at (\S+)\]/.exec(output)![1]!;
    await expect((await toolNamed('read')).subjects!({ path })).resolves.not.toHaveLength(0);
    expect(await outputOf('read', { path, offset: 50_000, limit: 1 })).toMatch(/^50000\t50000\n/);
    expect(await outputOf('grep', { path, pattern: 'Assert' })).toContain('100001:AssertionError');
    expect(await outputOf('bash', { command: `sed -n 777p ${path}` })).toBe('777\n[exit 0]');
  });

  test('a timeout fails, and says how long a command may take', async () => {
    expect(await call('bash', { command: 'sleep 60', timeout: 0.2 })).toMatchObject({
      status: 'failed',
      output: expect.stringMatching(/Timed out after 0.2 s.* up to 30/),
      outcome: 'timed out',
    });
  });
});

describe('edit', () => {
  test('changes only the match, and gives the diff', async () => {
    const file = (divisor: string) =>
      Buffer.from(`\xef\xbb\xbf// caf\xe9\r\nrate / ${divisor};\r\nend\n`, 'latin1');
    await put('edit/cart.js', file('10'));
    const result = await call('edit', { path: 'edit/cart.js', old: '/ 10;\nend', new: '/ $&100;\nend' });
    expect(result).toMatchObject({
      status: 'done',
      output: 'Edited edit/cart.js at line 2 (+1 −1).',
      outcome: '+1 −1',
    });
    expect(result.diff).toMatch(
      /^--- a\/edit\/cart.js\n.*@@ -1,3 \+1,3 @@.*\n-rate \/ 10;\r\n\+rate \/ \$&100;/s,
    );
    expect(await bytesOf('edit/cart.js')).toEqual(file('$&100'));
  });

  const source =
    'function tax(total) {\n\treturn total;\n}\nfunction discount(total) {\n\treturn total;\n}\n';
  test.each([
    [
      'function discount(total) {\n  return total;',
      /nearest text is:\n4\tfunction discount\(total\) \{\n5\t\treturn total;$/,
    ],
    ['return total;', /more than once .* at lines 2, 5\./],
    ['unrelated', /nor is anything like it/],
    ['', /old is empty/],
    ['changed', /are the same/],
  ])('refuses %j and leaves the file alone', async (old, message) => {
    await put('edit/miss.js', source);
    expect(await call('edit', { path: 'edit/miss.js', old, new: 'changed' })).toMatchObject({
      status: 'failed',
      output: expect.stringMatching(message),
    });
    expect(String(await bytesOf('edit/miss.js'))).toBe(source);
  });
});

describe('write', () => {
  test('creates folders, and counts the lines of a large rewrite', async () => {
    const write = (word: string) =>
      call('write', { path: 'write/new/a.txt', content: rows(2_000, (number) => `${word} ${number}`) });
    expect(await write('old')).toMatchObject({
      output: 'Created write/new/a.txt (+2000 −0).',
      diff: expect.stringContaining('@@ -0,0 +1,2000 @@'),
    });
    expect(await write('new')).toMatchObject({ output: 'Replaced write/new/a.txt (+2000 −2000).' });
  });

  test('keeps the CRLF and byte-order mark that read hid', async () => {
    await put('write/windows.txt', '\uFEFFone\r\ntwo\r\n');
    expect(await call('write', { path: 'write/windows.txt', content: 'one\n2\n' })).toMatchObject({
      outcome: '+1 −1',
    });
    expect(String(await bytesOf('write/windows.txt'))).toBe('\uFEFFone\r\n2\r\n');
  });
});

test('rules and the held-back note see where a link leads', async () => {
  await call('bash', { command: 'mkdir -p .github/workflows && ln -s .github/workflows flows' });
  const path = `${workspace.root}/read/../flows/ci.yml`;
  expect(await outputOf('write', { path: 'flows/ci.yml', content: 'on: push\n' })).toMatch(
    /\nWorkflows are not published.$/,
  );
  expect(await outputOf('edit', { path: 'flows/ci.yml', old: 'push', new: 'fork' })).toMatch(
    /\nWorkflows are not published.$/,
  );
  for (const name of ['read', 'grep', 'edit', 'write']) {
    expect(await (await toolNamed(name)).subjects!({ path })).toEqual([
      'flows/ci.yml',
      '.github/workflows/ci.yml',
    ]);
  }
});

test('question passes on the answer, or its absence', async () => {
  const input = { question: 'Which store?', options: ['Redis', 'SQLite'] };
  const ask: ToolContext['ask'] = async ({ options }) => ({
    by: 'maintainer',
    approved: true,
    text: options?.[1],
  });
  expect(await outputOf('question', input, { ask })).toBe('maintainer answered: SQLite');
  expect(
    await outputOf('question', input, { ask: async () => ({ by: 'maintainer', approved: false }) }),
  ).toMatch(/^No answer/);
});

test('todo echoes the checklist', async () => {
  expect(await call('todo', { items: [{ text: 'Find it', done: true }, { text: 'Fix it' }] })).toMatchObject({
    output: '- [x] Find it\n- [ ] Fix it',
    outcome: '1 of 2 done',
  });
});

describe('set-up', () => {
  test('that failed brings advice once, and its output when it fails again', async () => {
    const tools = toolsOf(await open(['echo "no such package"; exit 4']));
    expect(await outputOf('bash', { command: 'false' }, {}, tools)).toMatch(
      /^\[exit 1]\n\[To change dependencies/,
    );
    expect(await outputOf('bash', { command: 'false' }, {}, tools)).toBe('[exit 1]');
    expect(await call('bash', { command: 'npm ci' }, {}, tools)).toMatchObject({ exitCode: 4 });
    await call('write', { path: 'package.json', content: '{}' }, {}, tools);
    expect(await outputOf('bash', { command: 'true' }, {}, tools)).toMatch(
      /Set-up failed.*exited with 4:\nno such package/s,
    );
  });

  test('runs again once for a changed manifest, and stands in for a plain install', async () => {
    const tools = toolsOf(await open(['echo installing']));
    await call('write', { path: 'package.json', content: '{}' }, {}, tools);
    expect(await outputOf('bash', { command: 'true' }, {}, tools)).toMatch(
      /^\[Set-up ran again.*echo installing/,
    );
    expect(await outputOf('bash', { command: 'npm ci && echo next' }, {}, tools)).toBe('next\n[exit 0]');
  });
});
