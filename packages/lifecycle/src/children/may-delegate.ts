import {
  type AgentDefinition,
  amountTo,
  changesFiles,
  listed,
  runsCommands,
  type RunSpec,
} from '@muster/events';
import { isWhollyDenied, lackedCapabilities } from '@muster/registry';
import { judge, rulesOf } from '@muster/runner';
import { isMcpTool } from '@muster/tools';

/** The tools that start other agents, and how many ancestors a run may have and still keep each. */
const DEEPEST_USE: Record<string, number> = { specialist_team: 0, pair: 0, task: 1 };

/** Each power, its tool, and those of a parent that already amount to it. */
const POWERS = [
  { words: 'edit files', tool: 'edit', coveredBy: ['edit', 'write'] },
  { words: 'create files', tool: 'write', coveredBy: ['write'] },
  { words: 'run commands', tool: 'bash', coveredBy: ['bash'] },
];

/** The agent without the tools that it could never use under this parent. */
export function asChildOf(parent: RunSpec, agent: AgentDefinition): AgentDefinition {
  const depth = parent.ancestors.length + 1;
  const tools = withParentsServers(parent, agent).filter(
    (tool) =>
      depth <= (DEEPEST_USE[tool] ?? Infinity) &&
      !rulesOf(parent).some((layer) => isWhollyDenied(layer, tool)),
  );
  return { ...agent, tools };
}

/** Ours have their parent's MCP tools or none, so that `general` is no way round a file's list. A file's author chose its own. */
function withParentsServers(parent: RunSpec, { scope, tools, output }: AgentDefinition): string[] {
  if (scope !== 'built-in') return tools;
  const isShared = (parent.ultra && !output) || tools.some(isMcpTool);
  return [
    ...tools.filter((tool) => !isMcpTool(tool)),
    ...(isShared ? parent.agent.tools.filter(isMcpTool) : []),
  ];
}

export async function whyNotCallable(parent: RunSpec, agent: AgentDefinition): Promise<string | undefined> {
  const { agents: allowed } = parent.agent;
  if (!agent.callableByAgents) return `Only people may call ${agent.name}.`;
  if (allowed && !allowed.includes(agent.name)) return `You may call only ${allowed.join(', ')}.`;
  const lacked = lackedCapabilities(agent, parent.agent);
  if (lacked.length > 0)
    return `${agent.name} needs a caller that has ${lacked.join(', ')}, which you do not.`;

  const child = asChildOf(parent, agent);
  if (parent.ancestors.length > 0 && (changesFiles(child) || runsCommands(child))) {
    return `You were started by another agent, so you may call only read-only ones, which ${agent.name} is not.`;
  }
  const { effect, reason } = await judge(rulesOf(parent), { tool: 'task', subjects: [agent.name] });
  return effect === 'deny' ? reason : undefined;
}

/** The question for a person, when a child would have a power that its parent lacks. A tool removed by name leaves no rule. */
export function approvalNeeded(parent: AgentDefinition, child: AgentDefinition): string | undefined {
  const gained = POWERS.filter(
    ({ tool, coveredBy }) =>
      amountTo(child.tools, tool) && !coveredBy.some((other) => parent.tools.includes(other)),
  );
  if (gained.length === 0) return undefined;
  const powers = listed(gained.map(({ words }) => words));
  return `May it start \`${child.name}\`? That agent can ${powers}, which \`${parent.name}\` cannot.`;
}
