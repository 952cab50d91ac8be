import { readdirSync } from 'node:fs';
import { join, parse } from 'node:path';
import { TOOL_NAMES } from '@muster/tools';
import { expect, it } from 'vitest';
import { program } from '../../apps/cli/src/program.ts';
import { environmentSchema } from '../../apps/github-app/src/server-options.ts';
import { settingsJsonSchemas } from '../../packages/engine/src/settings/schema.ts';
import { parseComment } from '../../packages/github/src/commands/grammar/index.ts';
import { COMMANDS } from '../../packages/github/src/commands/table.ts';
import { agentJsonSchema } from '../../packages/registry/src/index.ts';
import { blocksIn, PAGES, ROOT, spansIn } from './pages.ts';

function missing(names: string[], code: string[]) {
  expect(names).not.toEqual([]);
  const words = new Set(code.flatMap((text) => text.match(/[\w-]+/g) ?? []));
  return names.filter((name) => !words.has(name));
}

/** The keys of a JSON Schema at every depth. */
function keysOf(schema: unknown): string[] {
  if (!schema || typeof schema !== 'object') return [];
  const { properties = {}, ...rest } = schema as { properties?: object };
  return [
    ...Object.keys(properties),
    ...[...Object.values(properties), ...Object.values(rest)].flatMap(keysOf),
  ];
}

const anywhere = [...spansIn(), ...blocksIn('yaml').map(({ code }) => code)];

it('has a row for every setting, and names every key under one', () => {
  const schema = settingsJsonSchemas()['operator.schema.json'] as { properties: object };
  const rows = PAGES.get('docs/settings.md')!.match(/^\| `\w+`/gm)!;
  expect(missing(Object.keys(schema.properties), rows)).toEqual([]);
  expect(missing(keysOf(schema), anywhere)).toEqual([]);
});

it('names every key of an agent file', () => {
  expect(missing(Object.keys(agentJsonSchema().properties as object), spansIn('docs/agents.md'))).toEqual([]);
});

it('names every tool and built-in agent', () => {
  const agents = readdirSync(join(ROOT, 'agents')).map((file) => parse(file).name);
  expect(missing([...TOOL_NAMES, ...agents], spansIn())).toEqual([]);
});

it('names every variable of the server', () => {
  expect(
    missing(Object.keys(environmentSchema.shape), spansIn('docs/setup.md', 'docs/operating.md')),
  ).toEqual([]);
});

it('shows every command of the terminal, with its options', () => {
  const spans = spansIn('docs/commands.md');
  const shown = spans.filter((span) => span.startsWith('muster '));
  expect(
    missing(
      program.commands.map((command) => command.name()),
      shown,
    ),
  ).toEqual([]);
  const options = program.commands.flatMap((command) => command.options.map(({ long }) => long!));
  expect(missing(options, spans)).toEqual([]);
});

it('shows every command of a comment, in a form that works', () => {
  const typed = spansIn('docs/commands.md', 'docs/teams.md').map((span) =>
    span.replaceAll(/<(dollars|number)>/g, '1').replaceAll(/<(\w+)[^>]*>/g, '$1'),
  );
  const commands = typed.flatMap((comment) => parseComment(comment, { agents: ['debugger'], app: 'muster' }));
  const kinds = ['run', ...COMMANDS.map(({ word }) => word)];
  expect(
    missing(
      kinds,
      commands.map(({ kind }) => kind),
    ),
  ).toEqual([]);
});
