import { type EventOf, plural, type RunState, textOf, untoldSteers } from '@muster/events';
import { REPEATS_TO_WARN, timesRepeated } from './repeats.ts';
import { stepAllowance } from './step-allowance.ts';

const WARN_WITH_STEPS_LEFT = 3;
const LONGEST_SETUP_OUTPUT = 3000;
const MOST_FILES_NAMED = 5;

type AddedMessage = EventOf<'message_added'>;

/** What the model should be told before its next step. It is appended, so the cached prefix stays whole. */
export function messagesDue(state: RunState): AddedMessage[] {
  const steers = untoldSteers(state).map(({ by, text }): AddedMessage => {
    return { type: 'message_added', kind: 'steer', text: `${by} adds:\n${text}` };
  });
  const standing = [
    setupFailure(state),
    strayFiles(state),
    loopWarning(state),
    stepWarning(state),
    wrapUp(state),
  ];
  const notices = [unfinishedReply(state), ...standing.filter((text) => !wasSaid(state, text))]
    .filter((text) => text !== undefined)
    .map((text): AddedMessage => ({ type: 'message_added', kind: 'notice', text }));
  return [...steers, ...notices];
}

function wasSaid(state: RunState, text: string | undefined): boolean {
  return state.turns.some((turn) => turn.type === 'message_added' && turn.text === text);
}

function setupFailure({ setup }: RunState): string | undefined {
  if (!setup?.failure) return undefined;
  const { command, exitCode, output } = setup.failure;
  return `Set-up failed, so dependencies may be missing. \`${command}\` exited with ${exitCode}:\n${output.slice(-LONGEST_SETUP_OUTPUT).toWellFormed()}`;
}

/** A report or a log that a command leaves would be published, and the model never sees it being written. */
function strayFiles({ calls, change, wrapUp }: RunState): string | undefined {
  const latest = calls.filter(({ step }) => step === calls.at(-1)?.step);
  const command = latest.find(({ request }) => request.toolName === 'bash');
  if (wrapUp || !command) return undefined;
  const before = Buffer.from(command.patch, 'base64').toString();
  const isUnseen = (path: string): boolean =>
    !before.includes(` b/${path}\n`) && !latest.some(({ target }) => target?.includes(path));
  const paths = (change?.files ?? []).filter(({ status, path }) => status === 'added' && isUnseen(path));
  if (paths.length === 0) return undefined;
  const named = paths.slice(0, MOST_FILES_NAMED).map(({ path }) => JSON.stringify(path));
  return `Your change has gained ${plural(paths.length, 'file')}, such as ${named.join(', ')}. Delete any that a command left as a by-product.`;
}

function loopWarning(state: RunState): string | undefined {
  if (state.wrapUp || timesRepeated(state) < REPEATS_TO_WARN) return undefined;
  return 'You are repeating a call with nothing changed. Try another way, or report what you know; more repeats end the run.';
}

function stepWarning(state: RunState): string | undefined {
  const left = stepAllowance(state) - state.steps;
  if (state.wrapUp || left !== WARN_WITH_STEPS_LEFT) return undefined;
  return `You have ${plural(left, 'step')} left after step ${state.steps}, and the last is for your report. Finish what matters most.`;
}

function wrapUp(state: RunState): string | undefined {
  if (!state.wrapUp) return undefined;
  return `The run is ending (${state.wrapUp.reason}) and tools are off. Report now: what you found, what you changed, and what is left to do.`;
}

function unfinishedReply(state: RunState): string | undefined {
  const turn = state.turns.at(-1);
  if (state.wrapUp || turn?.type !== 'model_replied') return undefined;
  if (turn.truncated)
    return 'Your reply was cut off at the output limit. Send it again, shorter or in smaller calls.';
  const isEmpty = turn.calls.length === 0 && textOf(turn.parts) === '';
  return isEmpty ? 'Your reply was empty. Call a tool, or write your report.' : undefined;
}
