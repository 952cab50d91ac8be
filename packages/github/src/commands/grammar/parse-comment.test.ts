import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseComment } from './index.ts';

const agents = ['debugger', 'explorer', 'verifier', 'test-runner', 'reviewer', 'gpt-4.1', 'orchestrator'];
const parse = (body: string) => parseComment(body, { agents, app: 'acme-muster' });
const started = (body: string) =>
  parse(body).map((command) => (command.kind === 'run' ? command.agent : command.kind));

describe('what starts an agent', () => {
  test.each([
    'So, @DEBUGGER, why?',
    '**@debugger** look',
    '_@debugger_ look',
    '(@debugger)',
    'Over to @debugger.',
    'wait...@debugger...why',
    '- [ ] @debugger look',
    '# @debugger',
    '| who |\n| - |\n| @debugger |',
    '<details>\n<summary>Log</summary>\n@debugger look\n</details>',
    '<code>a</code> @debugger',
    '<!-- note --> @debugger look',
    'The <script> tag breaks, @debugger',
    'a ` stray tick @debugger',
    '\\`@debugger\\`',
    '[@debugger] look',
    '[log](https://example.com/a),@debugger',
    '```\ncode\n```\n@debugger',
    'see\u00A0@debugger\u00A0now',
    '请@debugger看看',
    '@debugger one\n@debugger two\n/debugger three',
    '\uFEFF/debugger look',
    'First line\r\n/debugger look',
    '  /Debugger: look',
    '/agent debugger look',
    '/agent @debugger look',
    '@acme-muster debugger look',
    '@acme-muster[bot] debugger look',
    '@debugger again\n\nOn Mon, 4 Jan 2027, A <a@example.com> wrote:\n\n> @explorer look',
    'On Mon, 4 Jan 2027, A wrote:\n> @explorer look\n\n@debugger again',
    '```\nFrom: a\nDate: today\n```\n@debugger this patch',
  ])('%j does', (body) => expect(started(body)).toEqual(['debugger']));

  test.each([
    '> quoted\n@debugger lazily',
    '- > @debugger',
    '    @debugger',
    '~~~\n/debugger\n',
    '``a ` @debugger``',
    '`a\n/debugger b`',
    'Type <code>@debugger</code> or <kbd>@debugger</kbd>',
    '<pre>\n\n@debugger\n\n</pre>',
    '<blockquote>\n\n/debugger look\n\n</blockquote>',
    '<!--\n\n@debugger\n\n-->',
    '<a href="/x">@debugger</a> <img alt="@debugger">',
    '[@debugger](https://example.com) ![@debugger](a.png) [a](b "@debugger")',
    '[ask @debugger][1]\n\n[1]: https://example.com',
    'Thanks, [@debugger]\n\n[@debugger]: https://example.com',
    '[//]: # (@debugger)',
    'https://example.com/@debugger www.example.com/?to=@debugger',
    '\\@debugger &#64;debugger\n\\/debugger',
    '~~@debugger~~',
    'a@debugger josé@debugger a_@debugger @debugger@example.social',
    '@debugger2 @debugger_bot @debugger.js @debugger/core @debugger[bot] @debuggers',
    '/debugger/index.js is missing',
    '- /debugger starts it',
    'Thanks\n\n-----Original Message-----\n@debugger look',
    'Thanks\r\n\r\n________\r\nFrom: A\r\nSent: Monday\r\n\r\n@debugger look',
    'Thanks\n\nOn 4 Jan 2027, A wrote:\n\n@debugger look',
    '/retest\n/review\n/test all\n/assign @someone',
    'Ask @acme-muster about it',
  ])('%j does not', (body) => expect(parse(body)).toEqual([]));

  test('a name may hold dots', () => expect(started('Ask @gpt-4.1.')).toEqual(['gpt-4.1']));

  test('a person in the thread keeps their name', () => {
    const context = { agents, people: ['Debugger'] };
    expect(parseComment('@debugger look', context)).toEqual([]);
    expect(parseComment('/debugger look', context)).toMatchObject([{ agent: 'debugger' }]);
  });
});

describe('the task', () => {
  test.each([
    ['@debugger: why?\r\n```js\r\n@debugger  a\r\n```', 'why?\r\n```js\r\n@debugger  a\r\n```'],
    ['Hmm, **@debugger** can you look?', 'Hmm, can you look?'],
    ['> it is red\n\n/agent debugger --fresh why?', '> it is red\n\nwhy?'],
    ['@debugger *really* look, with --budget 3', '*really* look, with --budget 3'],
    ['/muster stop the flaky test from failing', 'stop the flaky test from failing'],
    ['/muster edit the README', 'edit the README'],
    ['/muster help me with this', 'help me with this'],
    ['@acme-muster remove the dead code', 'remove the dead code'],
  ])('of %j', (body, task) => expect(parse(body)).toMatchObject([{ kind: 'run', task }]));

  test('tells each of several agents its part', () => {
    expect(parse('@explorer --budget 1 where?\n/verifier check')).toMatchObject([
      { task: expect.stringMatching(/^\[you\] where\?\n@verifier check\n/), options: { budget: 1_000_000 } },
      { task: expect.stringMatching(/^@explorer where\?\n\[you\] check\n/), options: {} },
    ]);
  });

  test('follows the options', () => {
    expect(
      parse('@debugger —budget $0.50\u00A0--time=5m --model openai/gpt-5.1 --thinking Ultra\n--fresh, go'),
    ).toEqual([
      {
        kind: 'run',
        agent: 'debugger',
        task: 'go',
        options: {
          budget: 500_000,
          timeMs: 300_000,
          model: 'openai/gpt-5.1',
          thinking: 'ultra',
          fresh: true,
        },
      },
    ]);
  });
});

test.each([
  ['/agents', { kind: 'agents' }],
  ['/agent', { kind: 'agents' }],
  ['/muster', { kind: 'help' }],
  ['/muster Stop now, please!\nIt is wrong.', { kind: 'stop', options: {} }],
  ['/muster stop @debugger', { kind: 'stop', target: 'debugger', options: {} }],
  ['@acme-muster apply `r7k2`.', { kind: 'apply', target: 'r7k2', options: {} }],
  ['/muster continue r7k2 --budget 1', { kind: 'continue', target: 'r7k2', options: { budget: 1_000_000 } }],
  ['/muster remember @verifier needs\nNode 24', { kind: 'remember', text: '@verifier needs\nNode 24' }],
  ['/muster retry tester', { kind: 'retry', role: 'tester' }],
  ['/muster edit tester Cover expiry.', { kind: 'edit', role: 'tester', text: 'Cover expiry.' }],
  ['/muster limit tester $1.25', { kind: 'limit', role: 'tester', amount: 1_250_000 }],
  ['/team --budget 4 use Redis', { kind: 'team', objective: 'use Redis', options: { budget: 4_000_000 } }],
  [
    '/team do this:\n@explorer maps it',
    { kind: 'team', objective: 'do this:\n@explorer maps it', options: {} },
  ],
  ['/twin architect: why: really?', { kind: 'twin', name: 'architect', message: 'why: really?' }],
])('reads %j', (body, command) => expect(parse(body)).toEqual([command]));

test('keeps several commands in order, once each', () => {
  expect(started('/muster remove a\n/muster remove a\n@debugger go\n/muster accept')).toEqual([
    'remove',
    'debugger',
    'accept',
  ]);
});

test.each([
  ['@debugger --budget lots', 'not `lots`'],
  ['@debugger --budget -1', 'dollars'],
  ['@debugger --time 5', '`--time 5m`'],
  ['@debugger --model --fresh', 'a tier'],
  ['@debugger --budgte 1', 'Did you mean `--budget`?'],
  ['@debugger --max-cost 1', 'The options are'],
  ['/debuger look', 'Did you mean `/debugger`?'],
  ['/msuter stop', 'Did you mean `/muster`?'],
  ['/muster ntoes', 'Did you mean `/muster notes`?'],
  ['/muster aply', 'Did you mean `/muster apply`?'],
  ['/agent exploer look', 'Did you mean `explorer`?'],
  ['/muster limit tester', '<role> <dollars>'],
  ['/team', '<objective>'],
  ['/twin hello', '<name>: <message>'],
])('explains %j', (body, advice) => {
  expect(parse(body)).toEqual([{ kind: 'invalid', message: expect.stringContaining(advice) }]);
});

test('starts eight agents, and none of nine', () => {
  const many = Array.from({ length: 9 }, (_, index) => `agent${index}`);
  const mention = (names: string[]) =>
    parseComment(names.map((name) => `@${name}`).join(' '), { agents: many });
  expect(mention(many.slice(1))).toHaveLength(8);
  expect(mention(many)).toEqual([{ kind: 'invalid', message: expect.stringContaining('at most 8') }]);
});

test.each(['[', '>', '- ', '*a ', '[a](', '<b>', 'a\n=\n', '@debugger '])(
  'gets through the longest comment of %j',
  (unit) => {
    expect(started(`@debugger look\n\n${unit.repeat(65_500 / unit.length)}`)).toEqual(['debugger']);
  },
);

describe('for any comment', () => {
  const pieces =
    '@debugger,/debugger,/muster,stop,--budget,1,a, ,\n,\n\n,\r\n,`,> ,- ,*,[,](,),<!--,-->,\\'.split(',');
  const comments = fc.string({ unit: fc.constantFrom(...pieces), size: 'medium' });
  const seeded = { seed: 7, numRuns: 400 };

  test('quoting or fencing it does nothing', async () => {
    await fc.assert(
      fc.property(comments, (body) => {
        expect(parse(`> ${body.replaceAll('\n', '\n> ')}`)).toEqual([]);
        expect(parse(`~~~\n${body}\n~~~`)).toEqual([]);
      }),
      seeded,
    );
  });

  test('line endings do not change what it does', async () => {
    await fc.assert(
      fc.property(comments, (body) => {
        expect(started(body.replace(/\r?\n/g, '\r\n'))).toEqual(started(body.replaceAll('\r', '')));
      }),
      seeded,
    );
  });
});
