import { text } from 'node:stream/consumers';
import { openMuster, localOriginOf, type LocalMuster, type RunOptions } from '@muster/engine';
import {
  DOLLAR,
  isUndecided,
  messageOf,
  MusterError,
  type RunTree,
  type ThinkingOption,
} from '@muster/events';
import { parseDollars, parseDuration } from '@muster/registry';
import type * as Prompts from '../prompts.ts';
import { dim, isInteractive, openInput, print } from '../terminal.ts';
import { decisionNote, nextSteps, resultView } from '../views/result.ts';
import { jsonLines, stepLines } from '../views/steps.ts';

export interface RunFlags {
  json?: boolean;
  model?: string;
  budget?: string;
  time?: string;
  thinking?: ThinkingOption;
  review: boolean;
  inPlace?: boolean;
  resume?: string;
  pr?: string;
  instructions?: string;
  input?: string;
  inputFile?: string;
}

export async function run(agent: string, task: string, flags: RunFlags): Promise<void> {
  const options = runOptions(agent, task, await readInput(flags), flags);
  const subject = flags.pr === undefined ? undefined : (await import('@muster/github')).pullSubject(flags.pr);
  const prompts = isInteractive && !flags.json ? await import('../prompts.ts') : undefined;
  const stop = interruption();
  await using muster = await openMuster({
    confirmCommand: prompts && ((script, problem) => prompts.confirmCommand(script, problem, stop)),
  });
  const onEvent = flags.json ? jsonLines(print) : stepLines(print, flags.inPlace ?? false);
  const tree = await muster.run({
    ...options,
    subject,
    signal: stop.signal,
    onEvent,
    onQuestion: prompts && ((question, moot) => prompts.askQuestion(question, stop, moot)),
  });
  if (tree.state.status !== 'completed') process.exitCode = 1;
  if (!flags.json) await conclude(muster, tree, prompts);
}

/** Shows the result, and asks what should become of its change. */
export async function conclude(
  muster: LocalMuster,
  tree: RunTree,
  prompts: typeof Prompts | undefined,
): Promise<void> {
  const { state } = tree;
  print(`\n${resultView(tree, { home: muster.home, isWhole: false })}\n`);
  if (!isUndecided(state)) return;
  const decision = await prompts?.askDecision(localOriginOf(state.spec).inPlace);
  if (decision) await muster.decide(state.id, decision);
  print(decision ? decisionNote(state, decision) : dim(nextSteps(state)));
}

function runOptions(agent: string, task: string, input: unknown, flags: RunFlags): RunOptions {
  const { thinking, inPlace, resume } = flags;
  const usualTask = resume
    ? 'Go on from where you left off, and finish the task.'
    : `Do your job on this ${flags.pr ? 'pull request' : 'project'}.`;
  return {
    agent: agent.replace(/^[@/]/, ''),
    task: task.trim() || (input === undefined ? usualTask : ''),
    input,
    thinking,
    inPlace,
    resume,
    instructionsFile: flags.instructions,
    ...limitsOf(flags),
  };
}

export function limitsOf({
  model,
  budget,
  time,
  review,
}: RunFlags): Pick<RunOptions, 'model' | 'review' | 'budgetUsd' | 'timeMs'> {
  return {
    model,
    review: review ? undefined : false,
    budgetUsd: budget === undefined ? undefined : parseDollars(budget) / DOLLAR,
    timeMs: time === undefined ? undefined : parseDuration(time),
  };
}

async function readInput({ input, inputFile }: RunFlags): Promise<unknown> {
  const json = inputFile === undefined ? input : await text(openInput(inputFile));
  try {
    return json === undefined ? undefined : JSON.parse(json);
  } catch (error) {
    throw new MusterError(`${inputFile ?? '--input'} is not JSON in UTF-8: ${messageOf(error)}`);
  }
}

/** The first Ctrl-C stops the run and keeps its work. A second ends the process. */
export function interruption(): AbortController {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => controller.abort());
  return controller;
}
