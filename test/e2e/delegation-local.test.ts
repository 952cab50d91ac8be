import { costOf, runsOf } from '@muster/events';
import { describe, expect, it, vi } from 'vitest';
import type { Script } from '../models/scripted-model.ts';
import { agentFile, cast, isAbout, task, together, toolOutputs } from '../support/casts.ts';
import { call, hang, lastText, playing, read, say, write } from '../support/scripts.ts';
import { eventsIn, openProject } from './local.ts';

const COUNTER = agentFile(`tools: []
input: { type: object, properties: { word: { type: string } }, required: [word] }
output: { type: object, properties: { letters: { type: integer } }, required: [letters] }`);

const files = {
  '.github/agents/lead.md': agentFile('tools: read, edit, write, task'),
  '.github/agents/reader.md': agentFile('tools: read, task'),
  '.github/agents/writer.md': agentFile('tools: read, edit, write'),
  '.github/agents/counter.md': COUNTER,
};
const GO = { agent: 'lead', task: 'Go.' };
const DONE = say('Done.');

describe('task', () => {
  it('runs three children at a time and gives their reports in the order asked', async () => {
    const parts = ['A.', 'B.', 'C.', 'D.', 'E.'];
    const allButFirst = Promise.withResolvers<void>();
    const three = Promise.withResolvers<void>();
    let started = 0;
    const child: Script = async (request) => {
      if (++started === 3) three.resolve();
      if (started === 5) allButFirst.resolve();
      await (isAbout('A.')(request) ? allButFirst : three).promise;
      return say(`Saw ${lastText(request)}`);
    };
    const project = await openProject(
      cast({
        'Go.': [together(...parts.map((part) => task('explorer', part))), DONE],
        ...Object.fromEntries(parts.map((part) => [part, [child]])),
      }),
      { files },
    );
    const { tree, events, result } = await project.run(GO);

    const reports = toolOutputs(project.model.requests.at(-1)).map((text) => text.split('\n')[0]);
    expect(reports).toEqual(parts.map((part) => `Saw ${part}`));
    const ofChildren = events.filter(({ runId }) => runId !== tree.state.id);
    const spans = Map.groupBy(ofChildren, ({ runId }) => runId).values();
    const times = [...spans].map((log) => [
      log.find(({ type }) => type === 'run_claimed')!.at,
      log.at(-1)!.at,
    ]);
    const atOnce = times.map(([at]) => times.filter(([from, to]) => from! <= at! && at! < to!).length);
    expect(Math.max(...atOnce)).toBe(3);
    expect(result.costUsd * 1e6).toBeCloseTo(costOf(runsOf(tree).flatMap(({ charges }) => charges)));
  });

  it('tells the parent of a conflict, and sends it back once if the markers stay', async () => {
    const project = await openProject(
      cast({
        'Go.': [
          together(task('writer', 'Say red.'), task('writer', 'Say blue.')),
          DONE,
          write('colour.txt', 'purple\n'),
          DONE,
        ],
        'Say red.': [write('colour.txt', 'red\n'), DONE],
        'Say blue.': [write('colour.txt', 'blue\n'), DONE],
      }),
      { files },
    );
    await project.run({ ...GO, inPlace: true });
    const [, merged, sentBack] = project.model.requests.filter(isAbout('Go.'));
    expect(
      toolOutputs(merged).map((text) => text.includes('conflicts with other work in colour.txt')),
    ).toEqual([false, true]);
    expect(lastText(sentBack!)).toContain('conflict markers');
    expect(project.file('colour.txt')).toBe('purple\n');
  });

  it('resumes a child, with a chosen model and the project’s instructions, and explains each bad call', async () => {
    const again: Script = (request) => {
      const resume = /resume: (\S+)\]/.exec(lastText(request))![1];
      return together(
        task('explorer', 'And then?', { resume }),
        task('writer', 'And then?', { resume }),
        task('explorer', 'Look.', { instructions_file: '../outside.md' }),
        task('explorer', 'Look.', { instructions_file: '.env' }),
        task('explorer', 'Look.', { model: 'no-such-model' }),
        task('counter', '', { input: { word: 5 } }),
        task('orchestrator', 'Look.'),
      );
    };
    const first = task('explorer', 'Look.', { model: 'default', instructions_file: './style.md' });
    const project = await openProject(
      cast({ 'Go.': [together(first), again, DONE], 'Look.': [say('First.'), say('Second.')] }),
      { files: { ...files, 'style.md': '---\nname: style\n---\nWrite tersely.\n', '.env': 'KEY=1\n' } },
    );
    await project.run(GO);
    const [before, after] = project.model.requests.filter(isAbout('Look.'));
    expect(before!.model).toContain('sonnet');
    expect(after!.model).toBe(before!.model);
    expect(after!.system).toMatch(/Task-Specific Instructions\n\nWrite tersely\.\s*$/);
    expect(after!.messages.map(({ text }) => text)).toEqual(['Look.', 'First.', 'And then?']);
    expect(toolOutputs(project.model.requests.at(-1)).slice(1)).toEqual(
      [
        'Second.',
        'no finished writer',
        'outside the project',
        'rules keep .env',
        'no-such-model',
        'expected string',
        'Only people',
      ].map((words) => expect.stringContaining(words)),
    );
  });

  it('keeps a child within its parent’s list, rules and tools, and a grandchild read-only and alone', async () => {
    const lead = `tools: read, edit, write, task
agents: [reader, writer, explorer, verifier]
permissions: { edit: { "*.lock": deny }, task: { explorer: deny } }`;
    const project = await openProject(
      cast({
        'Go.': [
          together(
            task('explore', 'No.'),
            task('debugger', 'No.'),
            task('verifier', 'No.'),
            task('writer', 'Lock it.'),
            task('reader', 'Pass it on.'),
          ),
          DONE,
        ],
        'Lock it.': [write('yarn.lock', ''), DONE],
        'Pass it on.': [together(task('writer', 'No.'), task('reader', 'Last.')), DONE],
        'Last.': [DONE],
      }),
      { files: { ...files, '.github/agents/lead.md': agentFile(lead) } },
    );
    const { result } = await project.run(GO);
    const outputs = (words: string) => toolOutputs(project.model.requests.findLast(isAbout(words)));
    expect(outputs('Go.').slice(0, 3)).toEqual([
      expect.stringContaining('`explorer` is denied'),
      expect.stringContaining('You may call only'),
      expect.stringContaining('Not approved'),
    ]);
    expect(outputs('Lock it.')[0]).toContain('Denied');
    expect(outputs('Pass it on.')[0]).toContain('only read-only ones');
    expect(project.model.requests.find(isAbout('Last.'))!.tools).toEqual(['read']);
    expect(result.change).toBeUndefined();
  });

  it('lets children spend no more than their parent has, and leaves it enough to report', async () => {
    const dear: Script = (request) => ({
      ...call('grep', { pattern: `turn${request.turn}` }),
      usage: { output: request.maxOutputTokens },
    });
    const project = await openProject(
      cast({ 'Go.': [together(task('explorer', 'Dig.'), task('explorer', 'Dig.')), DONE], 'Dig.': [dear] }),
      { files },
    );
    const { tree, result } = await project.run({ ...GO, budgetUsd: 0.2 });
    expect(tree.children.map(({ state }) => state.result?.reason)).toEqual(['cost-limit', 'cost-limit']);
    expect(result.report).toBe('Done.');
    expect(result.costUsd).toBeLessThanOrEqual(0.2);
  });

  it('lists a thousand agents within a bound, and finds the rest by keyword', async () => {
    const many = Array.from({ length: 996 }, (_, index) => [
      `.github/agents/a${index}.md`,
      agentFile(`description: ${index === 995 ? 'Knows zebras.' : 'Does a job. '.repeat(30)}`),
    ]);
    const project = await openProject(playing([together(task('zebras', '')), DONE]), {
      files: { ...files, ...Object.fromEntries(many) },
    });
    await project.run(GO);
    const [first, second] = project.model.requests;
    expect(JSON.stringify(first!.body.tools)).toMatch(/- explorer: .*more agents/);
    expect(JSON.stringify(first!.body.tools).length).toBeLessThan(6000);
    expect(lastText(second!)).toMatch(/You may call:\n- a995 .*Knows zebras\.$/);
  });
});

describe('in the terminal', () => {
  it('a parent that was killed while it waited goes on, with its children indented', async () => {
    let isKilled = false;
    const project = await openProject(
      cast({
        'Go.': [together(task('explorer', 'Look.')), { status: 400 }],
        'Look.': [read('src/cart.js'), (request) => (isKilled ? say('It is a cart.') : hang(request))],
      }),
      { files },
    );
    const first = project.cli(['run', 'lead', 'Go.', '--no-review', '--json', '--thinking', 'ultra']);
    await vi.waitUntil(() => project.model.requests.length === 3, 60_000);
    first.child.kill('SIGKILL');
    const [{ runId }] = eventsIn((await first).stdout);
    isKilled = true;

    const { stdout, exitCode } = await project.cli(['run', 'lead', '--resume', runId]);
    expect(project.model.requests[0]!.system).toContain('fan out');
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(
      /\n {2}explorer ✓ read.*could not finish.*\n {2}Explorer finished\n {2}It is a cart\./s,
    );
  });

  it('typed input is checked before any call, and a bad output goes back once', async () => {
    const project = await openProject(
      cast({
        '{"word":"cart"}': [say('Four.'), say('Here:\n```json\n{ "letters": 4 }\n```')],
        '{"word":"shop"}': [say('{"letters":"four"}')],
      }),
      { files: { ...files, 'input.json': '\uFEFF{\r\n  "word": "cart"\r\n}\r\n' } },
    );
    const [good, notJson] = await Promise.all([
      project.cli(['run', 'counter', '--json', '--input-file', 'input.json']),
      project.cli(['run', 'counter', '--input', '{word']),
    ]);
    expect(eventsIn(good.stdout).at(-1)).toMatchObject({ status: 'completed', output: { letters: 4 } });
    expect(notJson).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('--input is not JSON') });
    await expect(project.run({ agent: 'counter', input: { word: 1 } })).rejects.toThrow(/expected string/);

    const { result } = await project.run({ agent: 'counter', task: 'shop' });
    expect(result).toMatchObject({ reason: 'error', detail: expect.stringContaining('at letters') });
    expect(project.model.requests).toHaveLength(4);
  });
});

describe('a search', () => {
  it('says that rules withheld files without saying whether they match, and shows what a person approved', async () => {
    const grep = (pattern: string, path?: string) => ({ tool: 'grep', input: { pattern, path } });
    const project = await openProject(
      playing([
        together(grep('swordfish'), grep('marlin'), { tool: 'glob', input: { pattern: '.e*' } }),
        together(grep('swordfish', '.env'), grep('swordfish')),
        DONE,
      ]),
      { files: { '.env': 'PASSWORD=swordfish\n' } },
    );
    await project.run({ agent: 'explorer', onQuestion: async () => ({ approved: true }) });
    const [hit, miss, listed, approved, wide] = toolOutputs(project.model.requests.at(-1));
    expect(hit).toContain('rules keep 1 file out');
    expect([miss, wide]).toEqual([hit, hit]);
    expect(listed).toContain('rules keep 1 file out');
    expect(approved).toBe('.env\n1:PASSWORD=swordfish');
  });
});
