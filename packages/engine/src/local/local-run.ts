import { addAbortListener } from 'node:events';
import { userInfo } from 'node:os';
import {
  type AgentDefinition,
  MusterError,
  type RunEvent,
  type RunState,
  type RunTree,
  type Source,
  type ThinkingOption,
  toMicros,
} from '@muster/events';
import { runId } from '@muster/lifecycle';
import { findAgent } from '../find-agent.ts';
import { writeArtifacts } from './artifacts.ts';
import { follow } from './follow.ts';
import { type LocalOrigin, localOriginOf } from './local-host.ts';
import type { LocalProject } from './open-project.ts';
import { readInstructions } from './project-files.ts';
import { type Ask, heedControl, putQuestion } from './put-question.ts';
import { openCheckout, type OpenSubject, type Subject } from './subject.ts';

export interface RunOptions {
  /** A name, or a definition that is in no registry. */
  agent: string | AgentDefinition;
  task: string;
  /** For an agent that declares an `input`, and checked against it. */
  input?: unknown;
  /** The cost ceiling in US dollars, with children and review. Default: the agent's, else the settings'. */
  budgetUsd?: number;
  timeMs?: number;
  /** A tier, a model's id, or `provider/id`. */
  model?: string;
  thinking?: ThinkingOption;
  /** Default: the settings', which is true. */
  review?: boolean;
  /** A file to append to the agent's system prompt. */
  instructionsFile?: string;
  /** The same, as text. */
  instructions?: string;
  /** Code to work on in place of the checkout, such as a pull request. */
  subject?: OpenSubject;
  /** Edit the checkout itself rather than a copy, unless another run is doing so. */
  inPlace?: boolean;
  /** An earlier run: one that ended gets a follow-up, and one that was cut off goes on. */
  resume?: string;
  /** Stops the run, which still ends with a result. */
  signal?: AbortSignal;
  /** Hears the events of the run and of all that it starts. */
  onEvent?(event: RunEvent): void;
  /** Without this, every question and request for approval is answered no. */
  onQuestion?: Ask;
}

export function userName(): string {
  try {
    return process.env.USER || userInfo().username;
  } catch {
    // A container often runs as a number that no account has.
    return 'user';
  }
}

export async function runLocally(project: LocalProject, options: RunOptions): Promise<RunTree> {
  const { engine, lifecycle, configuration, sessions } = project;
  const subject = await (options.subject ?? openCheckout)(project);
  const previous = options.resume
    ? await resumable(project, subject, options.resume, options.agent)
    : undefined;
  const cutOff = previous && !previous.result ? previous : undefined;

  const id = cutOff?.id ?? runId();
  const inPlace = cutOff ? localOriginOf(cutOff.spec).inPlace : options.inPlace;
  const lease = inPlace ? await subject.lease?.() : undefined;
  sessions.set(id, {
    subject,
    lease,
    registry: configuration.registry,
    canAsk: options.onQuestion !== undefined,
  });
  try {
    if (cutOff) await goOn(project, cutOff, options);
    else
      await start(project, options, {
        id,
        subject,
        previous,
        origin: { ...subject.origin, root: subject.root, url: subject.url, inPlace: lease !== undefined },
      });
    await attend(project, id, options);
  } finally {
    sessions.delete(id);
    await lease?.release();
  }

  const tree = await lifecycle.tree(id);
  await writeArtifacts(engine.operator.home, engine.store, tree);
  return tree;
}

async function start(
  { engine, lifecycle, configuration }: LocalProject,
  options: RunOptions,
  {
    id,
    subject,
    previous,
    origin,
  }: { id: string; subject: Subject; previous?: RunState; origin: LocalOrigin },
): Promise<void> {
  const { task, budgetUsd, timeMs, model, thinking, instructionsFile } = options;
  const { policy } = configuration.settings;
  const instructions =
    instructionsFile && (await readInstructions(engine.operator, subject.root, instructionsFile));
  await lifecycle.start(
    {
      id,
      agent: findAgent(configuration, options.agent),
      task,
      input: options.input,
      instructions: instructions ?? options.instructions ?? previous?.spec.instructions,
      requestedBy: userName(),
      thread: previous?.spec.thread ?? id,
      source: previous ? await sourceAfter(previous, subject) : subject.source,
      policy: {
        ...policy,
        review: options.review ?? policy.review,
        project: subject.project ?? policy.project,
      },
      options: {
        budget: budgetUsd === undefined ? undefined : toMicros(budgetUsd),
        timeMs,
        model,
        thinking,
      },
      origin,
    },
    previous?.id,
  );
}

/** An in-place change that is still open is in the files, but it is the follow-up's to prove and to discard. */
async function sourceAfter({ spec, result, decision }: RunState, subject: Subject): Promise<Source> {
  const { source } = subject;
  const isOpen = !decision || decision.kind === 'keep';
  if (!result?.change || !isOpen || !localOriginOf(spec).inPlace) return source;
  const { repository } = subject.siteOf(spec);
  const editsSince = await repository.changeBetween(await repository.commit(result.change), source.commit);
  return editsSince.files.length === 0 ? { ...source, commit: result.change.base } : source;
}

async function goOn(
  { lifecycle }: LocalProject,
  { id, spec }: RunState,
  { task }: RunOptions,
): Promise<void> {
  await lifecycle.steer(id, { requestId: runId(), by: userName(), text: task });
  await lifecycle.wake(spec);
}

/** Passes on events, questions and a stop until the run ends, or until an event that `leavesAt`. */
export async function attend(
  { engine, lifecycle }: LocalProject,
  id: string,
  options: Pick<RunOptions, 'signal' | 'onEvent' | 'onQuestion'>,
  leavesAt?: (event: RunEvent) => Promise<boolean>,
): Promise<void> {
  const stop = (): void => void lifecycle.stop(id, userName());
  const ask: Ask = options.onQuestion ?? (async () => ({ approved: false }));
  using _stops = options.signal && addAbortListener(options.signal, stop);
  try {
    for await (const event of follow(engine.store, id)) {
      options.onEvent?.(event);
      if (await leavesAt?.(event)) return;
      await heedControl(lifecycle, event);
      if (event.type !== 'question_asked') continue;
      const put = await putQuestion(engine.store, lifecycle, event.runId, ask);
      if (put) await lifecycle.answer(event.runId, put.callId, { ...put.answer, by: userName() });
    }
  } catch (error) {
    stop();
    throw error;
  }
}

/** The latest run of the conversation that `id` belongs to. */
async function resumable(
  project: LocalProject,
  subject: Subject,
  id: string,
  agent: RunOptions['agent'],
): Promise<RunState> {
  const { state } = await project.lifecycle.tree(id);
  const { root, url } = localOriginOf(state.spec);
  if (url !== subject.url) {
    const how = url ? `with --pr ${url}` : 'without --pr';
    throw new MusterError(`Run ${id} was on other code. Resume it ${how}.`);
  }
  if (!url && root !== subject.root) throw new MusterError(`Run ${id} was in ${root}. Resume it from there.`);
  const { name } = findAgent(project.configuration, agent);
  if (state.spec.role !== 'agent' || state.spec.agent.name !== name) {
    throw new MusterError(`Run ${id} belongs to ${state.spec.agent.name}, not ${name}.`);
  }
  const next = state.supersededBy && (await project.lifecycle.find(state.supersededBy));
  return next ? resumable(project, subject, next.id, agent) : state;
}
