import { isDeepStrictEqual } from 'node:util';
import { type AgentDefinition, DOLLAR, generalToolsOf, type Rule } from '@muster/events';
import { namesTool, toolsNamed } from './access/tool-names.ts';

const POWERS = new Map([
  ['read', 'read files'],
  ['glob', 'list files'],
  ['grep', 'search files'],
  ['bash', 'run commands'],
  ['edit', 'edit files'],
  ['write', 'create and overwrite files'],
  ['question', 'ask people questions'],
  ['todo', 'keep a to-do list'],
  ['task', 'delegate to other agents'],
  ['specialist_team', 'propose a team of agents'],
  ['web_search', 'search the web'],
  ['web_fetch', 'fetch web pages'],
  ['browser_read', 'read web pages in a browser'],
  ['preview_screenshot', 'take pictures of files and web pages'],
  ['canvas_read', 'read and render SVG and HTML files'],
  ['canvas_edit', 'create and edit SVG and HTML files'],
  ['image_generate', 'generate and save images'],
  ['data_ingest', 'load data files'],
  ['data_analyse', 'run Python'],
  ['pair', 'pair with another agent'],
]);

const CONFINED = 'only in the sandbox, with no network and no key';

const LIMITS = [
  { key: 'maxCost', verb: 'spend', amount: (micros: number) => `$${micros / DOLLAR}` },
  { key: 'maxSteps', verb: 'take', amount: (steps: number) => `${steps} steps` },
  { key: 'timeoutMs', verb: 'run for', amount: (milliseconds: number) => `${milliseconds / 1000} seconds` },
  { key: 'maxOutputTokens', verb: 'reply with', amount: (tokens: number) => `${tokens} tokens` },
] as const;

/** Each completes "This agent can …". */
export function powersOf(agent: AgentDefinition): string[] {
  const code = agent.program ? [`run its own code (${CONFINED})`] : [];
  return [...code, ...agent.tools.map((tool) => describeTool(agent, tool))];
}

/** What `agent` requires that `caller` has neither as a tool nor among its capabilities. */
export function lackedCapabilities(
  { requiredCapabilities = [] }: AgentDefinition,
  { tools, capabilities = [] }: Pick<AgentDefinition, 'tools' | 'capabilities'>,
): string[] {
  const has = (tool: string): boolean => tools.some((own) => namesTool(own, tool));
  return requiredCapabilities.filter((name) => {
    const meant = toolsNamed(name);
    return !capabilities.includes(name) && !has(name) && !(meant.length > 0 && meant.every(has));
  });
}

/** What `after` can do that `before` could not. A change of rules counts unless it plainly only tightens them. */
export function powersGained(before: AgentDefinition | undefined, after: AgentDefinition): string[] {
  if (!before) return powersOf(after);
  const widened = after.tools.filter(
    (tool) => !before.tools.includes(tool) || isLoosened(before, after, tool),
  );
  const gains = widened.map((tool) => {
    const power = describeTool(after, tool);
    const wasLimited = before.tools.includes(tool) && conditionsOf(before, tool) !== '';
    return wasLimited ? `${power}, where before it was ${conditionsOf(before, tool)}` : power;
  });

  if (after.program && !isDeepStrictEqual(before.program, after.program))
    gains.unshift(`run ${before.program ? 'changed' : 'its own'} code (${CONFINED})`);
  for (const kind of ['input', 'output', 'total'] as const) {
    const old = before.tokenCeilings?.[kind] ?? Infinity;
    if ((after.tokenCeilings?.[kind] ?? Infinity) > old) gains.push(`use more than ${old} ${kind} tokens`);
  }
  if (after.callableByPeople && !before.callableByPeople) gains.push('be called by people');
  if (after.callableByAgents && !before.callableByAgents) gains.push('be called by other agents');
  for (const { key, verb, amount } of LIMITS) {
    // With no limit of its own an agent has the settings', which may be lower or higher.
    const [old, raised] = [before[key], after[key]];
    if (old === undefined && raised !== undefined)
      gains.push(`${verb} up to ${amount(raised)}, in place of the default`);
    if (old !== undefined && raised === undefined)
      gains.push(`${verb} more than ${amount(old)}, if the settings allow`);
    if (old !== undefined && raised !== undefined && raised > old)
      gains.push(`${verb} up to ${amount(raised)}, from ${amount(old)}`);
  }
  return gains;
}

function describeTool(agent: AgentDefinition, tool: string): string {
  const power = POWERS.get(tool) ?? `use \`${tool}\``;
  const conditions = conditionsOf(agent, tool);
  return conditions === '' ? power : `${power} (${conditions})`;
}

function conditionsOf(agent: AgentDefinition, tool: string): string {
  const conditions = layersFor(agent, tool).flatMap(describeLayer);
  if (tool === 'task' && agent.agents) conditions.unshift(`only ${quoted(agent.agents)}`);
  return conditions.join('; ');
}

function describeLayer(layer: Rule[]): string[] {
  const fallback = layer.findLastIndex(({ pattern }) => pattern === '*');
  const otherwise = layer[fallback]?.effect ?? 'allow';
  const narrow = Object.groupBy(layer.slice(fallback + 1), ({ effect }) => effect);
  const phrase = (lead: string, rules: Rule[] = []): string[] =>
    rules.length > 0 ? [`${lead} ${quoted(rules.map(({ pattern }) => pattern))}`] : [];

  return [
    ...(otherwise === 'ask' ? ['only with approval'] : []),
    ...(otherwise === 'allow' ? [] : phrase(otherwise === 'deny' ? 'only' : 'freely for', narrow.allow)),
    ...phrase('with approval for', narrow.ask),
    ...phrase('never', narrow.deny),
  ];
}

function isLoosened(before: AgentDefinition, after: AgentDefinition, tool: string): boolean {
  const hasNewDelegates = before.agents && !after.agents?.every((name) => before.agents?.includes(name));
  if (tool === 'task' && hasNewDelegates) return true;
  const layers = layersFor(after, tool);
  const restricting = layersFor(before, tool).filter((layer) =>
    layer.some(({ effect }) => effect !== 'allow'),
  );
  return !restricting.every((old) => layers.some((layer) => isAsStrict(layer, old)));
}

/** True when `layer` is `old` with, at most, allowances taken out and denials put in. */
function isAsStrict(layer: Rule[], old: Rule[]): boolean {
  let index = 0;
  for (const rule of old) {
    while (layer[index]?.effect === 'deny' && !isSameOrDenied(layer[index], rule)) index++;
    if (isSameOrDenied(layer[index], rule)) index++;
    else if (rule.effect !== 'allow') return false;
  }
  return layer.slice(index).every(({ effect }) => effect === 'deny');
}

function isSameOrDenied(rule: Rule | undefined, old: Rule): boolean {
  return (
    rule?.tool === old.tool && rule.pattern === old.pattern && [old.effect, 'deny'].includes(rule.effect)
  );
}

function layersFor(agent: AgentDefinition, tool: string): Rule[][] {
  const names = tool === 'write' ? ['write', 'edit'] : [tool, ...generalToolsOf(tool)];
  const layers = names.flatMap((name) =>
    agent.rules.map((layer) => layer.filter((rule) => namesTool(rule.tool, name))),
  );
  return [...new Map(layers.map((layer) => [JSON.stringify(layer), layer])).values()];
}

function quoted(names: string[]): string {
  return names.map((name) => `\`${name}\``).join(', ');
}
