import { nearMiss } from '@muster/registry';
import { type Definition, usageOf } from '../definition.ts';
import { type Command, COMMANDS } from '../table.ts';
import { invalid, quoted } from './command.ts';
import { type Name, WORD } from './names.ts';
import { afterFirstWord, bare, wordsOnLine } from './operands.ts';

/** An agent that was called. Its name ends `skip` characters into the text after the command's own. */
export interface Call {
  kind: 'call';
  agent: string;
  skip: number;
}

const STANDING_ALONE = COMMANDS.filter(({ standsAlone }) => standsAlone);
const UNDER_MUSTER = COMMANDS.filter(({ standsAlone }) => !standsAlone);

export const OWN_COMMANDS: string[] = [
  'muster',
  'agent',
  'agents',
  ...STANDING_ALONE.map(({ word }) => word),
];

/** Other bots' commands, which are no slip even beside an agent called `reviewer` or `tests`. */
const OTHER_COMMANDS =
  /^(?:approve|assign|backport|benchmark|build|cancel|cherry-?pick|close|deploy|describe|docs?|fix|format|gemini|help|hold|improve|label|lgtm|lint|merge|plan|preview|rebase|release|reopen|rerun|retest|retry|review|skip|test|translate|triage|update|verify)$/;

const NEXT_NAME = new RegExp(String.raw`^[:,]?[^\S\r\n]+[@\/]?(${WORD})(?![\/@])`, 'v');

/** Reads a line that starts with `/name` or with the App's own `@name`. `text` runs to the next command. */
export function readSlashCommand({ sigil, name }: Name, text: string, agents: Set<string>): Command | Call {
  if (sigil === '@') return namedAgent(text, agents) ?? forMuster(text);
  if (name === 'muster') return forMuster(text);
  if (name === 'agents') return { kind: 'agents' };
  if (name === 'agent') return namedAgent(text, agents) ?? unknownAgent(text, agents);
  const definition = STANDING_ALONE.find(({ word }) => word === name);
  return (definition && readCommand(definition, text)) ?? { kind: 'call', agent: name, skip: 0 };
}

export function misspeltCommand(name: string, agents: Set<string>): Command | undefined {
  return OTHER_COMMANDS.test(name) ? undefined : didYouMean('/', name, [...OWN_COMMANDS, ...agents]);
}

function forMuster(text: string): Command | Call {
  return readControl(text.replace(/^[:,]/, '')) ?? { kind: 'call', agent: 'orchestrator', skip: 0 };
}

/** The command that the text after `/muster` spells, unless it is a task. */
function readControl(text: string): Command | undefined {
  if (text.trim() === '') return { kind: 'help' };
  const [first = '', ...others] = wordsOnLine(text);
  const definition = UNDER_MUSTER.find(({ word }) => word === bare(first));
  if (definition) return readCommand(definition, afterFirstWord(text));
  const words = UNDER_MUSTER.map(({ word }) => word);
  return others.length === 0 ? didYouMean('/muster ', bare(first), words) : undefined;
}

function readCommand(definition: Definition, text: string): Command | undefined {
  const read = definition.operands.read(text);
  if (read === 'incomplete')
    return invalid(`That command is incomplete. Write it as \`${usageOf(definition)}\`.`);
  // A refusal's own `kind` replaces the word.
  return read && ({ kind: definition.word, ...read } as Command);
}

function didYouMean(prefix: string, typed: string, words: string[]): Command | undefined {
  const meant = nearMiss(typed, words);
  return meant
    ? invalid(`${quoted(prefix + typed)} is not a command. Did you mean ${quoted(prefix + meant)}?`)
    : undefined;
}

function namedAgent(text: string, agents: Set<string>): Call | undefined {
  const [written = '', name = ''] = NEXT_NAME.exec(text) ?? [];
  const agent = name.toLowerCase();
  return agents.has(agent) ? { kind: 'call', agent, skip: written.length } : undefined;
}

function unknownAgent(text: string, agents: Set<string>): Command {
  const name = NEXT_NAME.exec(text)?.[1]?.toLowerCase();
  if (name === undefined) return { kind: 'agents' };
  const meant = nearMiss(name, agents);
  const advice = meant ? `Did you mean ${quoted(meant)}?` : '`/agents` lists them.';
  return invalid(`There is no agent called ${quoted(name)}. ${advice}`);
}
