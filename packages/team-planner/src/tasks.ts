import { formatDollars } from '@muster/budget';
import {
  type AgentDefinition,
  clip,
  describeEnding,
  DOLLAR,
  listed,
  type Micros,
  paragraphs,
  type Roster,
  type RunState,
  type Specialist,
  untrusted,
} from '@muster/events';
import type { Standing } from './schedule.ts';
import { oneVisibleLine } from './words.ts';

const MOST_AGENTS_LISTED = 40;
const LONGEST_REPORT = 8000;

interface Purse {
  together: Micros;
  each: Micros;
}

export function planningTask(objective: string, agents: AgentDefinition[], purse: Purse): string {
  const reusable = agents
    .slice(0, MOST_AGENTS_LISTED)
    .map(
      ({ name, tools, description }) =>
        `- ${name} (${tools.join(', ')}): ${oneVisibleLine(description).slice(0, 160)}`,
    );
  return paragraphs(
    `Design a team for this objective:\n\n${objective}`,
    describePurse(purse),
    reusable.length > 0 && `Registered agents:\n${reusable.join('\n')}`,
  );
}

export function revisionTask(
  { by, note }: { by: string; note: string },
  roster: Roster,
  purse: Purse,
): string {
  const specialists = roster.specialists.map(
    ({ name, responsibility, reuses, agent, route, ceiling, after }) => {
      return {
        name,
        responsibility,
        agent: reuses,
        tools: agent.tools,
        model: route,
        max_cost: ceiling / DOLLAR,
        after,
      };
    },
  );
  return paragraphs(
    `The team now stands like this, with any edits that maintainers made:\n\n${JSON.stringify({ command: roster.command, specialists })}`,
    `${by} asks for a revision:\n\n${note}`,
    `Keep what the note does not touch, and send the whole proposal again. ${describePurse(purse)}`,
  );
}

export function faultsTask(faults: string[], purse: Purse): string {
  const list = faults.map((fault) => `- ${fault}`).join('\n');
  return paragraphs(
    `The proposal cannot be used:\n${list}`,
    `Send all of it again, mended. ${describePurse(purse)}`,
  );
}

/** Holds nothing of the specialist's siblings, not even their names. */
export function specialistTask(
  objective: string,
  { name, responsibility }: Specialist,
  predecessors: Standing[],
): string {
  const reports = predecessors.map(
    ({ specialist, run }) =>
      `### ${specialist.name}\n\n${untrusted(clip(run?.state.result?.report ?? '', LONGEST_REPORT))}`,
  );
  return paragraphs(
    `## The team’s objective\n\n${objective}`,
    reports.length > 0 && '## The roles before you, whose changes are in your files',
    ...reports,
    `## Your responsibility, as ${name}\n\n${responsibility}`,
  );
}

export function resolverTask(objective: string, paths: string[], sides: RunState[]): string {
  const reports = sides.map(
    (state) =>
      `### ${state.spec.agent.name} ${describeEnding(state)}\n\n${untrusted(clip(state.result?.report ?? '', LONGEST_REPORT))}`,
  );
  return paragraphs(
    `## The team’s objective\n\n${objective}`,
    ...reports,
    `## Resolve the conflicts in ${listed(paths)}`,
  );
}

export function menderTask(objective: string, report: string, objections: string[]): string {
  return paragraphs(
    `## The team’s objective\n\n${objective}`,
    `## What its specialists report\n\n${untrusted(clip(report, LONGEST_REPORT))}`,
    `## The reviewer’s objections\n\n${objections.map((objection) => `- ${objection}`).join('\n')}`,
  );
}

function describePurse({ together, each }: Purse): string {
  return `The ceilings may add up to ${formatDollars(together)}, and none may be over ${formatDollars(Math.min(each, together))}.`;
}
