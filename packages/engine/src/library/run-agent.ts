import { type AgentDefinition, MusterError, THINKING_OPTIONS } from '@muster/events';
import { z } from 'zod';
import { findAgent } from '../find-agent.ts';
import { runLocally } from '../local/local-run.ts';
import { openCheckout } from '../local/subject.ts';
import type { Agent, MusterOptions, RunOptions, RunResult } from './api.ts';
import { checked, definitionOf, limitsShape, restricted } from './definitions.ts';
import { inSubprocess } from './in-subprocess.ts';
import type { Library } from './open-library.ts';
import { portableOrigin } from './portable-runs.ts';
import { listenersOf, resultOf } from './results.ts';
import { needsFiles, withoutFiles } from './subjects.ts';

export const callback = z.custom((value) => typeof value === 'function', 'expected a function');
export const watchersShape = { signal: z.instanceof(AbortSignal), onEvent: callback, onQuestion: callback };

const optionsSchema = z
  .strictObject({
    ...limitsShape,
    ...watchersShape,
    task: z.string(),
    input: z.json(),
    model: z.string(),
    thinking: z.enum(THINKING_OPTIONS),
    review: z.boolean(),
    instructions: z.string(),
    resume: z.string(),
  })
  .partial()
  .extend({ agent: z.union([z.string(), z.looseObject({})], 'expected a name or a definition') });

/** A library, and how its runs are carried out. */
export interface Runner {
  library: Library;
  isolation: NonNullable<MusterOptions['isolation']>;
  /** Hands the work a signal that `close` also aborts, and has `close` wait for it. */
  track<Result>(
    signal: AbortSignal | undefined,
    work: (signal: AbortSignal) => Promise<Result>,
  ): Promise<Result>;
}

export function resolveAgent({ project }: Library, agent: string | Agent): AgentDefinition {
  const { configuration } = project;
  return typeof agent === 'string'
    ? findAgent(configuration, agent)
    : definitionOf(configuration.registry, agent);
}

export async function runAgent<Input, Output>(
  runner: Runner,
  options: RunOptions<Input, Output>,
): Promise<RunResult<Output>> {
  checked(optionsSchema, options, 'The options');
  const { agent, input } = options;
  const definition = restricted(resolveAgent(runner.library, agent), options);
  // The engine checks JSON Schemas, which cannot hold a zod schema's refinements and transforms.
  const { input: inputSchema, output: outputSchema = z.custom<Output>() } =
    typeof agent === 'string' ? {} : agent;
  if (inputSchema && input !== undefined) checked(inputSchema, input, 'The input');

  const { output, ...result } = await runDefinition(runner, definition, options);
  if (output === undefined) return result;
  const parsed = outputSchema.safeParse(output);
  if (parsed.success) return { ...result, output: parsed.data };
  const detail = `Its output did not match its schema.\n${z.prettifyError(parsed.error)}`;
  return { ...result, status: 'failed', reason: 'error', detail };
}

export async function runDefinition(
  runner: Runner,
  agent: AgentDefinition,
  options: Omit<RunOptions, 'agent'>,
): Promise<RunResult> {
  const { library, isolation } = runner;
  const { project } = library;
  const { task = '', input, budget, timeMs, model, thinking, review, instructions, resume } = options;
  if (task.trim() === '' && input === undefined)
    throw new MusterError(`Say what ${agent.name} should do, in \`task\`.`);
  const { onEvent, onQuestion } = listenersOf(options);
  const delegates = agent.tools.includes('task') ? library.registered : [];
  const origin = isolation === 'in-process' ? undefined : portableOrigin(onQuestion !== undefined, delegates);
  const hasFiles = needsFiles(agent, project.configuration.registry);

  return runner.track(options.signal, async (signal) => {
    const queued = Promise.withResolvers<string>();
    const ended = runLocally(project, {
      agent,
      task,
      input,
      budgetUsd: budget?.usd,
      timeMs,
      model,
      thinking,
      review,
      instructions,
      resume,
      signal,
      subject: async () => ({
        ...(hasFiles ? await openCheckout(project) : withoutFiles(project.root)),
        origin,
      }),
      onQuestion,
      onEvent(event) {
        queued.resolve(event.runId);
        onEvent?.(event);
      },
    });
    const worked = isolation === 'subprocess' && queued.promise.then((id) => inSubprocess(library, id));
    const [tree] = await Promise.all([ended, worked]);
    return resultOf(project.engine.operator.home, tree);
  });
}
