import { type AgentDefinition, changesFiles, runsCommands } from '@muster/events';
import { count, joinLines } from '../shared/wording.ts';

const MAX_LIST_LENGTH = 3000;
const MAX_DESCRIPTION_LENGTH = 140;
const MAX_LINE_LENGTH = 300;

/** A line an agent, as many as fit. It is paid for on every request, so it is bounded however many there are. */
export function listAgents(agents: AgentDefinition[]): string {
  let used = 0;
  const lines = agents.map(lineFor).filter((line) => (used += line.length + 1) <= MAX_LIST_LENGTH);
  const rest = agents.length - lines.length;
  return joinLines(
    ...lines,
    rest > 0 && `[${count(rest, 'more agent')}. Give keywords as agent to search them.]`,
  );
}

/** Those whose name or description has any of the words, best first. */
export function searchAgents(agents: AgentDefinition[], keywords: string): AgentDefinition[] {
  const words = keywords.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [];
  return agents
    .map((agent) => {
      const text = `${agent.name} ${agent.description}`.toLowerCase();
      return { agent, score: words.filter((word) => text.includes(word)).length };
    })
    .filter(({ score }) => score > 0)
    .sort((first, second) => second.score - first.score)
    .map(({ agent }) => agent);
}

function lineFor(agent: AgentDefinition): string {
  const traits = [changesFiles(agent) && 'edits', runsCommands(agent) && 'runs commands', inputOf(agent)];
  const said = traits.filter(Boolean).join(', ');
  const description = agent.description.replaceAll(/\s+/g, ' ').slice(0, MAX_DESCRIPTION_LENGTH);
  return `- ${agent.name}${said && ` (${said})`}: ${description}`.slice(0, MAX_LINE_LENGTH).toWellFormed();
}

function inputOf({ input }: AgentDefinition): string | undefined {
  if (!input) return undefined;
  const required = Array.isArray(input.required) ? input.required : [];
  const fields = Object.keys(input.properties ?? {}).map((key) => (required.includes(key) ? key : `${key}?`));
  return `input {${fields.join(', ')}}`;
}
