import { formatDollars } from '@muster/budget';
import {
  type AgentDefinition,
  type Chooser,
  formatDuration,
  type Micros,
  type ModelChoice,
  MusterError,
  type Policy,
  type RunSpec,
  type Source,
  type ThinkingLevel,
  type ThinkingOption,
} from '@muster/events';
import type { Models } from '@muster/models';
import { checkedInput } from '@muster/runner';

export interface RunOptions {
  budget?: Micros;
  timeMs?: number;
  model?: string;
  thinking?: ThinkingOption;
}

export interface RunRequest {
  id: string;
  agent: AgentDefinition;
  task: string;
  /** For an agent that declares an `input`. */
  input?: unknown;
  instructions?: string;
  requestedBy: string;
  thread: string;
  source: Source;
  policy: Policy;
  options: RunOptions;
  origin: RunSpec['origin'];
}

/** Settles a request's model and limits. Refuses, before anything is spent, one that asks for too much. */
export function planRun(
  models: Models,
  { options, ...request }: RunRequest,
  isFollowUp: boolean = false,
): RunSpec {
  const { agent, policy } = request;
  if (options.budget !== undefined && options.budget > policy.maxCost) {
    throw tooMuch('A budget', formatDollars(options.budget), formatDollars(policy.maxCost), 'max_cost');
  }
  if (options.timeMs !== undefined && options.timeMs > policy.maxTimeMs) {
    throw tooMuch('A time', formatDuration(options.timeMs), formatDuration(policy.maxTimeMs), 'timeout');
  }
  const model = chooseModel(models, agent, policy, options);
  const ultra = options.thinking === 'ultra' && agent.tools.includes('task');
  if (options.thinking === 'ultra' && !ultra)
    model.notes.push(`${agent.name} cannot delegate, so ultra only makes it think hard.`);
  const needsNoInput = isFollowUp && request.input === undefined;
  return {
    ...request,
    input: needsNoInput ? undefined : checkedInput(agent, request.input, request.task),
    ultra,
    role: 'agent',
    branch: branchFor(agent, request.id),
    ancestors: [],
    model,
    ceiling: options.budget ?? Math.min(agent.maxCost ?? policy.cost, policy.maxCost),
    timeMs: options.timeMs ?? Math.min(agent.timeoutMs ?? policy.timeMs, policy.maxTimeMs),
  };
}

export function chooseModel(
  models: Models,
  agent: AgentDefinition,
  policy: Policy,
  options: RunOptions,
  parent?: ModelChoice,
): ModelChoice {
  if (agent.program && 'key' in agent.program) {
    // An AI SDK agent brings its own model, which may need none of our keys.
    const [model = ''] = agent.models;
    return { model, modelChosenBy: 'agent', thinking: 'off', thinkingChosenBy: 'agent', notes: [] };
  }
  const names: [string | undefined, Chooser][] = [
    [options.model, 'request'],
    ...agent.models.map((name): [string, Chooser] => [name, 'agent']),
    [policy.model, 'settings'],
  ];
  const levels: [ThinkingLevel | undefined, Chooser][] = [
    [options.thinking === 'ultra' ? 'high' : options.thinking, 'request'],
    [agent.thinking, 'agent'],
    [policy.thinking, 'settings'],
  ];
  const choice = models.choose({
    models: names.flatMap(([name, by]) => (name ? [{ name, by }] : [])),
    thinking: levels.flatMap(([level, by]) => (level ? [{ level, by }] : [])),
    parent,
  });
  if (!agent.fallbackModel) return choice;
  const { model, thinking } = models.choose({
    models: [{ name: agent.fallbackModel, by: 'request' }],
    thinking: [],
  });
  return { ...choice, fallback: { model, thinking } };
}

function tooMuch(what: string, asked: string, maximum: string, key: string): MusterError {
  return new MusterError(
    `${what} of ${asked} is over the maximum of ${maximum}. Ask for less, or have the operator raise \`maximums.${key}\`.`,
  );
}

export function branchFor({ name }: AgentDefinition, id: string): string {
  return `muster/${name.replaceAll(/[^\w-]+/g, '-')}/${id}`;
}
