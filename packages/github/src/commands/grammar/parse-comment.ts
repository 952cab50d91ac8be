import { type Command, definitionOf } from '../table.ts';
import { invalid } from './command.ts';
import { findNames, type Name } from './names.ts';
import { runsOf, type Summons, tooManyAgents } from './runs.ts';
import { misspeltCommand, OWN_COMMANDS, readSlashCommand } from './slash-commands.ts';

export interface CommentContext {
  /** Handles and aliases. */
  agents: string[];
  /** The App's slug. */
  app?: string;
  /** Logins in the thread. A mention of one means the person. */
  people?: string[];
}

/** GitHub's own limit on a comment is this many bytes, so no real one is longer. */
const MAX_LENGTH = 262_144;
/** Each is compared with every agent's name. */
const MAX_SLIPS_CHECKED = 20;

/** What a comment asks Muster to do, in the order written and with no repeats. */
export function parseComment(body: string, context: CommentContext): Command[] {
  if (body.length > MAX_LENGTH) return [invalid('The comment is longer than GitHub allows. Shorten it.')];
  const agents = new Set(context.agents.map((agent) => agent.toLowerCase()));
  const people = new Set(context.people?.map((login) => login.toLowerCase()));
  const app = context.app?.toLowerCase();

  const isApp = ({ sigil, name, startsLine }: Name): boolean => sigil === '@' && name === app && startsLine;
  const isOurs = (found: Name): boolean =>
    found.sigil === '/'
      ? agents.has(found.name) || OWN_COMMANDS.includes(found.name)
      : isApp(found) || (agents.has(found.name) && !people.has(found.name));
  const names = findNames(body, (found) => found.sigil === '/' || isOurs(found), app);
  const ours = names.filter(isOurs);

  const steps: (Command | Summons)[] = [];
  let consumed = 0;
  for (const [index, found] of ours.entries()) {
    if (found.start < consumed) continue;
    const { name, start, end } = found;
    if (found.sigil === '@' && !isApp(found)) {
      steps.push({ agent: name, start, end });
      continue;
    }
    const text = body.slice(end, nextCommand(ours, index)?.start);
    const read = readSlashCommand(found, text, agents);
    steps.push(read.kind === 'call' ? { agent: read.agent, start, end: end + read.skip } : read);
    consumed = end + (read.kind === 'call' ? read.skip : lengthOf(read, text));
  }

  const strangers = names.filter((found) => !isOurs(found)).slice(0, MAX_SLIPS_CHECKED);
  const slips = strangers.flatMap(({ name }) => misspeltCommand(name, agents) ?? []);
  return withoutRepeats([...withRuns(body, steps), ...slips]);
}

/** The next line that starts with a name. A team's objective may give agents their parts, so only a slash ends it. */
function nextCommand(names: Name[], index: number): Name | undefined {
  const isTeam = names[index]?.name === 'team';
  for (let next = index + 1; next < names.length; next += 1) {
    const name = names[next];
    if (isTeam ? name?.sigil === '/' : name?.startsLine) return name;
  }
  return undefined;
}

/** An agent that is named within a command's own words is talked about, not started. */
function lengthOf(command: Command, text: string): number {
  return definitionOf(command.kind)?.operands.isProse ? text.length : text.search(/[\r\n]|$/);
}

function withRuns(body: string, steps: (Command | Summons)[]): Command[] {
  const summonses = steps.filter((step): step is Summons => !('kind' in step));
  const refusal = tooManyAgents(summonses);
  if (refusal) return [refusal];
  const runs = runsOf(body, summonses);
  return [...new Set(steps.flatMap((step) => ('kind' in step ? step : (runs.get(step.agent) ?? []))))];
}

function withoutRepeats(commands: Command[]): Command[] {
  return [...new Map(commands.map((command) => [JSON.stringify(command), command])).values()];
}
