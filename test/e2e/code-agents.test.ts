import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openMuster } from '@muster/engine';
import { describe, expect, it } from 'vitest';
import { agentFile, cast, task, together, toolOutputs } from '../support/casts.ts';
import { lastText, playing, say } from '../support/scripts.ts';
import { writeFiles } from '../support/shop.ts';
import { startSite } from '../support/web-site.ts';
import { eventsIn, openProject } from './local.ts';
import { openWorld } from './world.ts';

const codeAgent = (name: string, manifest: string, body: string, folder = '.github/agents/') => ({
  [`${folder}${name}/agent.yaml`]: manifest,
  [`${folder}${name}/index.ts`]: `import type { CodeAgentContext } from 'muster-agents';
export async function run({ task, input, prompts, generate, tool }: CodeAgentContext) { ${body} }`,
});

describe('a code agent', () => {
  it('runs from the default branch, in the sandbox with no key, and reaches its model and tools through Muster', async () => {
    const site = await startSite({ '/': 'Hello.' });
    const body = `
      const cart = await tool('read', { path: 'src/cart.js' });
      const note = await generate({ system: prompts.style, prompt: task + cart });
      await tool('write', { path: 'NOTES.md', content: note });
      const refused = await tool('bash', { command: 'true' }).catch((error) => error.message);
      const { existsSync } = await import('node:fs');
      const reached = await fetch('${site.url}').then(() => true, () => false);
      const secrets = Object.keys(process.env).filter((name) => /KEY|SECRET|TOKEN|BASE_URL/.test(name));
      return \`\${refused} Network: \${reached}. Secrets: \${secrets.length}. Host: \${existsSync('${import.meta.filename}')}.\`;`;
    const world = await openWorld(playing([say('Two functions.\n')]), {
      settings: 'permissions: { write: ask }',
      files: {
        ...codeAgent('noter', 'description: Writes notes.\nmodel: fast\ntools: [read, write]\n', body),
        '.github/agents/noter/prompts/style.md': 'Be brief.\n',
      },
    });
    const pull = world.repository.openPullRequest({
      files: codeAgent('noter', '', `return 'The head’s code ran.';`),
    });
    pull.comment('@noter describe the cart');
    (await world.said(pull, 'needs approval')).tick('Allow');

    const comment = await world.result(pull);
    expect(comment.body).toContain('There is no tool bash');
    expect(comment.body).toContain('Network: false. Secrets: 0. Host: false.');
    // It started again after its wait, and paid for its model call once.
    expect(world.agentRequests()).toMatchObject([
      { system: 'Be brief.', model: expect.stringContaining('haiku') },
    ]);
    expect(lastText(world.agentRequests()[0]!)).toMatch(/describe the cart.*applyDiscount/s);
    expect(world.repository.botChecks().at(-1)!.output.summary).toMatch(/noter.*haiku/);
    comment.tick('Apply');
    expect(await world.github.until(() => pull.file('NOTES.md'))).toContain('Two functions.');
  });

  it('is tried with --input or --input-file, from the user’s own folder too', async () => {
    const project = await openProject(() => say('Unused.'));
    const manifest = `input: { type: object, properties: { n: { type: number } }, required: [n] }\noutput: { type: number }\n`;
    writeFiles(project.home, codeAgent('double', manifest, 'return input.n * 2;', 'agents/'));
    project.write({ 'input.json': '\uFEFF{"n": 4}\r\n' });
    const [typed, filed, wrong] = await Promise.all([
      project.cli(['run', 'double', '--json', '--input', '{"n": 21}']),
      project.cli(['run', 'double', '--json', '--input-file', 'input.json']),
      project.cli(['run', 'double', '--input', '{"n": "x"}']),
    ]);
    expect([typed, filed].map(({ stdout }) => eventsIn(stdout).at(-1).output)).toEqual([42, 8]);
    expect([wrong.exitCode, wrong.stderr]).toEqual([1, expect.stringContaining('does not fit double')]);
    expect(project.model.requests).toEqual([]);
  });

  it('ends with the cause when it throws, exits, passes a ceiling or has no sandbox', async () => {
    const project = await openProject(() => ({ text: 'More.', usage: { output: 500 } }), {
      files: {
        ...codeAgent('thrower', '', `throw new Error('Out of tea.');`),
        ...codeAgent('quitter', '', `console.error('Bye.'); process.exit(3);`),
        ...codeAgent('spender', 'max_cost: 0.03', `for (;;) await generate('Again.').catch(() => {});`),
      },
    });
    const ending = async (agent: string) => {
      const { reason, detail, costUsd } = (await project.run({ agent })).result;
      return `${reason}, ${costUsd <= 0.03}: ${detail}`;
    };
    expect(await ending('thrower')).toMatch(/^error.*Out of tea\..*index\.ts:2/s);
    expect(await ending('quitter')).toMatch(/^error.*exited with 3.*Bye\./s);
    expect(await ending('spender')).toMatch(/^cost-limit, true/);

    writeFileSync(join(project.home, 'bwrap'), '#!/bin/sh\nexit 1\n', { mode: 0o755 });
    const env = { ...project.env, PATH: `${project.home}:${project.env.PATH}` };
    const muster = await openMuster({ directory: project.directory, env, confirmCommand: async () => true });
    const { state } = await muster.run({ agent: 'thrower', task: 'Go.' }).finally(() => muster.close());
    expect(state.result!.detail).toMatch(/sandbox/i);
    expect(state.result!.detail).not.toContain('Out of tea');
  });

  it('is held to 64 calls at once, its steps and 16 MB', async () => {
    const reading = `tool('read', { path: 'package.json' })`;
    const fan = `return (await Promise.all(Array.from({ length: Number(task) }, () => ${reading}))).length;`;
    const project = await openProject(() => say('Unused.'), {
      files: {
        ...codeAgent('fan', 'tools: [read]', fan),
        ...codeAgent('pacer', 'tools: [read]\nmax_steps: 3', `for (;;) await ${reading};`),
        ...codeAgent('talker', '', `return 'x'.repeat(17 * 1024 * 1024);`),
      },
    });
    const run = async (agent: string, asked = 'Go.') => (await project.run({ agent, task: asked })).state;
    expect((await run('fan', '64')).result).toMatchObject({ reason: 'done', report: '64' });
    expect(await run('fan', '65')).toMatchObject({
      calls: [],
      result: { reason: 'error', detail: expect.stringContaining('64 calls at once') },
    });
    expect(await run('pacer')).toMatchObject({ steps: 3, result: { reason: 'step-limit' } });
    expect((await run('talker')).result!.detail).toContain('over 16 MB');
  });

  it('is called only by an agent that has the capabilities that it requires', async () => {
    const project = await openProject(cast({ 'Lead.': [together(task('payer', 'Pay.')), say('Done.')] }), {
      files: {
        ...codeAgent('payer', 'requiredCapabilities: [Read, billing]', `return 'Paid.';`),
        '.github/agents/trusted.md': agentFile('tools: read, task\ncapabilities: [billing]'),
        '.github/agents/other.md': agentFile('tools: task\ncapabilities: [billing]'),
      },
    });
    const heard = async (agent: string) => {
      await project.run({ agent, task: 'Lead.' });
      return toolOutputs(project.model.requests.at(-1))[0];
    };
    expect(await heard('trusted')).toContain('Paid.');
    expect(await heard('other')).toContain('needs a caller that has Read');
  });
});
