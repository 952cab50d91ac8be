import type { Command } from '../table.ts';
import { type CommandOptions, invalid } from './command.ts';
import { readOptions } from './options.ts';

const MAX_AGENTS = 8;

/** Where an agent is called by name. */
export interface Summons {
  agent: string;
  start: number;
  end: number;
}

interface Address extends Summons {
  /** Past the options too. */
  taskStart: number;
}

/** One command for each agent, however often it is named. */
export function runsOf(body: string, summonses: Summons[]): Map<string, Command> {
  const addresses: Address[] = [];
  const options = new Map<string, CommandOptions>();
  const commands = new Map<string, Command>();

  for (const [index, summons] of summonses.entries()) {
    const limit = summonses[index + 1]?.start ?? body.length;
    const read = readOptions(body.slice(summons.end, limit));
    if ('kind' in read) commands.set(summons.agent, read);
    else options.set(summons.agent, { ...options.get(summons.agent), ...read.options });
    addresses.push({ ...summons, taskStart: 'kind' in read ? summons.end : limit - read.rest.length });
  }
  for (const [agent, chosen] of options) {
    if (!commands.has(agent))
      commands.set(agent, { kind: 'run', agent, task: taskOf(agent, body, addresses), options: chosen });
  }
  return commands;
}

export function tooManyAgents(summonses: Summons[]): Command | undefined {
  const count = new Set(summonses.map(({ agent }) => agent)).size;
  if (count <= MAX_AGENTS) return undefined;
  return invalid(
    `One comment can start at most ${MAX_AGENTS} agents, and this one names ${count}. Split it into several.`,
  );
}

/** An agent that shares a comment reads all of it, with `[you]` where it was named. */
function taskOf(agent: string, body: string, addresses: Address[]): string {
  const isShared = addresses.some((address) => address.agent !== agent);
  let task = '';
  let copied = 0;
  for (const address of addresses) {
    const before = body.slice(copied, address.start);
    copied = address.taskStart;
    if (isShared) {
      task += before + (address.agent === agent ? '[you]' : `@${address.agent}`);
      continue;
    }
    // Emphasis around the name goes with it, and so does the gap that it leaves.
    const emphasis = /[*_]{0,3}$/.exec(before.slice(-3))?.[0] ?? '';
    const closing = /^([*_]{0,3})[:,]?[^\S\r\n]*/.exec(body.slice(copied, copied + 80)) ?? [''];
    const isWrapped = closing[1] === emphasis;
    task += before.slice(0, before.length - (isWrapped ? emphasis.length : 0));
    if (isWrapped || closing[1] === '') copied += closing[0].length;
  }
  task = (task + body.slice(copied)).trim();
  return isShared ? `${task}\n\nThis comment also starts other agents. Do only what it asks of [you].` : task;
}
