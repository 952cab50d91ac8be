import { describe, expect, it } from 'vitest';
import type { Script, SeenRequest } from '../models/scripted-model.ts';
import { agentFile, task, together, toolOutputs } from '../support/casts.ts';
import { call, lastText, playing, read, say, write } from '../support/scripts.ts';
import { openProject } from './local.ts';
import { openWorld } from './world.ts';

const QUICK = { settings: 'review: false\n' };
const json = (value: object) => say(JSON.stringify(value));
const isHelper = ({ tools }: SeenRequest) => tools.length === 0;
const withHelper =
  (agent: Script, helper: Script): Script =>
  (request) =>
    isHelper(request) ? helper(request) : agent(request);

describe('the file searcher', () => {
  it('ranks what ripgrep found in one call on the fast model, and never sees a withheld file', async () => {
    const ranked = { files: [{ path: 'src/cart.js', line: 5, reason: 'defines it' }] };
    const world = await openWorld(playing([json(ranked)]), {
      files: { '.env': 'DISCOUNT_KEY=swordfish\n', 'about.md': 'We apply ourselves.\n', 'other.md': 'No.\n' },
    });
    const issue = world.repository.openIssue({ body: '/file-searcher where is applyDiscount?' });
    expect((await world.result(issue)).body).toMatch(
      /```json\n.*"path": "src\/cart\.js".*its output is typed/s,
    );
    issue.comment('/file-searcher ourselves');
    await world.result(issue, 2);

    const [request, followUp, ...others] = world.model.requests;
    expect([request!.model, others]).toEqual([expect.stringContaining('haiku'), []]);
    expect(lastText(request!)).toMatch(/src\/cart\.js\n5: export function applyDiscount.*about\.md/s);
    expect(lastText(request!)).not.toMatch(/swordfish|\.env|other\.md/);
    expect(lastText(followUp!)).toContain('<untrusted>\nabout.md\n1: We apply ourselves.\n</untrusted>');
  });
});

describe('the spark coder', () => {
  const creating = (path: string) => ({
    explanation: 'New.',
    operations: [{ type: 'create', path, content: 'x' }],
  });
  const files = { '.github/agents/lead.md': agentFile('tools: write, task'), '.env': 'KEY=1\n' };
  const draft = (path: string) =>
    task('spark-coder', '', { input: { task: 'Draft.', context_files: [path] } });

  it('reads its caller’s files and gives operations back, and refuses paths outside the project', async () => {
    const lead = playing([
      write('plan.md', 'Use tabs.\n'),
      together(...['plan.md', '/etc/hostname', 'src/../../x', '.env', 'gone.js'].map(draft)),
      say('Done.'),
    ]);
    const coder = playing([json(creating('src/../../x')), json(creating('src/a..b.js'))]);
    const project = await openProject(withHelper(lead, coder), { files });
    const { result } = await project.run({ agent: 'lead' });

    const [first, second, ...others] = project.model.requests.filter(isHelper);
    expect(lastText(first!)).toContain('Use tabs.');
    expect([lastText(second!), others]).toEqual([expect.stringContaining('operations[0].path'), []]);
    const [, drafted, ...refused] = toolOutputs(project.model.requests.at(-1));
    expect(JSON.parse(drafted!)).toEqual(creating('src/a..b.js'));
    expect(refused).toEqual(
      ['outside the project', 'outside the project', 'rules keep .env', 'does not exist'].map((words) =>
        expect.stringContaining(words),
      ),
    );
    expect(result.change!.files.map(({ path }) => path)).toEqual(['plan.md']);
  });

  it('fails rather than return an absolute path', async () => {
    const project = await openProject(playing([json(creating('/tmp/x')), json(creating('C:\\x'))]));
    const { result } = await project.run({ agent: 'spark-coder', task: 'Draft.' });
    expect([result.reason, result.output]).toEqual(['error', undefined]);
  });
});

describe('the summariser', () => {
  const summary = json({ summary: 'They chose Redis.', open: ['Expiry'] });

  it('stands in for the comments that do not fit a briefing, as untrusted text', async () => {
    const world = await openWorld(
      withHelper(playing([say('Done.')]), () => summary),
      QUICK,
    );
    const issue = world.repository.openIssue({});
    for (let index = 0; index < 8; index++)
      issue.comment(`Point ${index}. <!-- hidden --> ${'More words. '.repeat(200)}`, { as: 'outsider' });
    issue.comment('@explorer where are we?');
    expect((await world.result(issue)).body).toContain('<b>Session summarizer</b>');

    const [asked, briefed] = world.model.requests.map(lastText);
    expect(asked).toMatch(/Point 0\..*Point 3\./s);
    expect(asked).not.toMatch(/Point 7|hidden/);
    expect(briefed).toMatch(
      /4 earlier comments:\n<untrusted>\nThey chose Redis\.\n- Open: Expiry\n<\/untrusted>.*Point 7/s,
    );
  });

  it('replaces older turns once blanking is not enough, keeping the task, in a follow-up too', async () => {
    const overflow = { status: 400, error: 'prompt is too long: 250000 tokens > 200000 maximum' };
    const agent: Script = (request) => {
      if (request.messages[0]!.text.includes('Redis')) return say('Done.');
      if (request.turn === 3) return overflow;
      return request.turn === 2
        ? read('src/cart.js')
        : call('glob', { pattern: `${request.turn}` }, 'Hmm. '.repeat(2000));
    };
    const project = await openProject(withHelper(agent, () => summary));
    const { state, tree } = await project.run({ agent: 'explorer', task: 'Find the store.' });
    await project.run({ agent: 'explorer', task: 'And now?', resume: state.id });

    expect(tree.children.map((child) => child.state.spec.agent.name)).toEqual(['session-summarizer']);
    const [after, followUp] = project.model.requests.slice(-2);
    expect(after!.messages.map(({ role }) => role)).toEqual(['user', 'assistant', 'tool']);
    expect(after!.messages[0]!.text).toMatch(/They chose Redis.*Your task\n\nFind the store\.$/s);
    expect(followUp!.messages.slice(0, 3)).toEqual(after!.messages);
  });

  it('is called before a transcript passes the context, and not again at once', async () => {
    const agent: Script = (request) => {
      const isSummarised = request.messages[0]!.text.includes('Redis');
      if (isSummarised) return request.turn < 3 ? read(`${request.turn}.js`) : say('Done.');
      return call('glob', { pattern: `${request.turn}` }, 'Hmm. '.repeat(2000));
    };
    const operator = 'prices: { anthropic/claude-haiku-4-5: { input: 1, output: 5, context: 32000 } }\n';
    const project = await openProject(
      withHelper(agent, () => summary),
      { operator },
    );
    const { result } = await project.run({ agent: 'explorer', model: 'anthropic/claude-haiku-4-5' });
    expect(result.report).toBe('Done.');
    expect(project.model.requests.filter(isHelper)).toHaveLength(1);
    expect(Math.max(...project.model.requests.map(({ inputTokens }) => inputTokens))).toBeLessThan(32_000);
  });
});
