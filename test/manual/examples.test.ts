import { existsSync, readFileSync } from 'node:fs';
import { dirname, join, normalize } from 'node:path';
import { problemsIn, readConfiguration, readerOf, readOperator } from '@muster/engine';
import { loadRegistry } from '@muster/registry';
import { TOOL_NAMES } from '@muster/tools';
import { expect, it } from 'vitest';
import { program } from '../../apps/cli/src/program.ts';
import { parseSettings } from '../../packages/engine/src/settings/parse-settings.ts';
import { operatorSettingsSchema } from '../../packages/engine/src/settings/schema.ts';
import { temporaryFolder } from '../support/git.ts';
import { blocksIn, PAGES, proseOf, ROOT, spansIn } from './pages.ts';

const fileOf = (path: string, text: string) => ({ path, content: Buffer.from(text), bytes: text.length });
const isAgentManifest = ({ code }: { code: string }) => /^description:/m.test(code);
const commandLines = [...spansIn(), ...blocksIn('sh').flatMap(({ code }) => code.split(/\n|&&/))];

it.each(blocksIn('yaml').filter((block) => !isAgentManifest(block)))(
  'reads the settings in $page',
  ({ page, code }) => {
    expect(parseSettings(operatorSettingsSchema, fileOf(page, code))).not.toEqual({});
  },
);

it.each([
  ...blocksIn('markdown').map(({ page, code }) => ({ page, files: [fileOf('agents/example.md', code)] })),
  ...blocksIn('yaml')
    .filter(isAgentManifest)
    .map(({ page, code }) => ({
      page,
      files: [fileOf('agents/example/agent.yaml', code), fileOf('agents/example/index.ts', '')],
    })),
])('loads the agent in $page', ({ files }) => {
  const options = { defaultTools: 'core' as const, env: {}, tools: [...TOOL_NAMES, 'tickets/*', 'wiki/*'] };
  const { agents, problems } = loadRegistry([{ scope: 'repository', files }], options);
  expect(problems).toEqual([]);
  expect(agents).toHaveLength(1);
});

it('shows only commands and options that the terminal has', () => {
  const uses = commandLines.flatMap((line) => [...line.matchAll(/(?:^|\s)muster ([a-z]+)([^#]*)/g)]);
  const wrong = uses.filter(([, name, rest]) => {
    const known = program.commands
      .find((command) => command.name() === name)
      ?.options.map(({ long }) => long);
    return !known || rest!.match(/--[a-z-]+/g)?.some((option) => ![...known, '--help'].includes(option));
  });
  expect(uses.length).toBeGreaterThan(20);
  expect(wrong.map(([line]) => line)).toEqual([]);
});

it('shows only scripts that the project has', () => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const named = spansIn('CONTRIBUTING.md').flatMap((span) => /^npm run ([\w:]+)/.exec(span)?.[1] ?? []);
  expect(new Set(named)).toEqual(
    new Set(
      Object.keys(scripts).filter((name) => !['start', 'demo', 'doctor', 'test', 'prepare'].includes(name)),
    ),
  );
});

it('links only to files and headings that exist, and to every page from the README', () => {
  const anchorsOf = (page: string) =>
    (proseOf(PAGES.get(page) ?? '').match(/^#+ .*/gm) ?? []).map((heading) =>
      heading
        .replace(/^#+ /, '')
        .toLowerCase()
        .replaceAll(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const links = [...PAGES].flatMap(([page, text]) =>
    [
      ...proseOf(text)
        .replaceAll(/`[^`\n]+`/g, 'code')
        .matchAll(/\]\((?!https?:)([^#)]*)(?:#([^)]+))?\)/g),
    ].map(([, path, anchor]) => ({
      page,
      target: path ? normalize(join(dirname(page), path)) : page,
      anchor,
    })),
  );
  const broken = links.filter(
    ({ target, anchor }) =>
      !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor)),
  );
  expect(broken).toEqual([]);
  const listed = links.filter(({ page }) => page === 'README.md').map(({ target }) => target);
  expect([...PAGES.keys()].filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});

it('loads this repository’s own settings and agents', async () => {
  const configuration = await readConfiguration(await readOperator({}, temporaryFolder()), readerOf(ROOT));
  expect(problemsIn(configuration)).toEqual([]);
  expect(configuration.settings.policy.cost).toBe(1_000_000);
  expect(configuration.registry.find('manual-checker')).toMatchObject({
    agent: { tools: ['read', 'glob', 'grep'] },
  });
});
