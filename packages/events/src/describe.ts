import type { Change, HeldFile } from './change.ts';
import type { Reason } from './event.ts';
import type { Check, Diagnosis, Proof, Review, Trial } from './evidence.ts';
import { backticked, plural, shortSha } from './format.ts';
import type { RunState } from './state.ts';

/** How a view sets off a command or a name that it did not write. */
type Quote = (text: string) => string;

const MOST_NAMED = 5;

const ENDINGS: Record<Exclude<Reason, 'done'>, string> = {
  'cost-limit': 'stopped at a cost ceiling',
  'time-limit': 'ran out of time',
  'step-limit': 'ran out of steps',
  loop: 'stopped going in circles',
  stopped: 'was stopped',
  error: 'could not finish',
};

const CHECK_OWNERS: Record<Check['source'], string> = {
  ci: 'CI’s',
  settings: 'The settings’',
  plan: 'The team’s',
  'failed-first': 'The command that failed first,',
  agent: 'The agent’s own choice of command,',
};

export const PLATFORM_NAMES = { linux: 'Linux', macos: 'macOS', windows: 'Windows' };

export const HELD_BECAUSE: Record<HeldFile['reason'], string> = {
  workflow: 'is a workflow',
  'muster-file': 'configures Muster',
  secret: 'would gain a secret',
};

/** Follows the agent's name: "Debugger found the cause and has a fix". */
export function describeEnding({ result, spec }: RunState): string {
  if (!result) return 'has not finished';
  if (spec.role === 'team' && result.reason === 'error' && result.change) return 'did part of the job';
  if (result.reason !== 'done') return ENDINGS[result.reason];
  if (!result.change) return 'finished';
  if (result.proof?.status !== 'proved') return 'has a change for you to check';
  return spec.agent.reproduce ? 'found the cause and has a fix' : 'has a proved change';
}

export function describeChange({ files }: Change): string {
  const added = files.reduce((sum, file) => sum + file.added, 0);
  const removed = files.reduce((sum, file) => sum + file.removed, 0);
  return `${plural(files.length, 'file')} changed, +${added} −${removed}`;
}

export function describeProof(proof: Proof, quote: Quote): { title: string; text: string } {
  const { status, check, before, after, commit, mergeOf, addedTests } = proof;
  if (status === 'none' || !check) return { title: 'No proof', text: '' };

  const isAside = check.source === 'failed-first' || check.source === 'agent';
  const command = `${CHECK_OWNERS[check.source]} ${commandOf(check, quote)}${isAside ? ',' : ''}`;
  const commits = (mergeOf ?? [commit]).map((sha) => quote(shortSha(sha))).join(' merged with ');
  const base = `${commits}${addedTests.length > 0 ? ` with only ${someOf(addedTests, quote)} added,` : ''}`;
  if (status === 'flaky') {
    return {
      title: 'Flaky, not proved',
      text: `${command} failed ${countOf(before)} on ${base} and ${countOf(after)} with this change.`,
    };
  }
  const text = `${command} fails on ${base} and passes with this change${repeatsOf(before, after)}.`;
  if (status === 'qualified') return { title: 'Qualified proof', text };
  return {
    title: 'Proof',
    text: `${text} No ${addedTests.length > 0 ? 'existing ' : ''}test or check was altered.`,
  };
}

/** A proof and its notes as plain text, for a terminal or a model. */
export function summariseProof(proof: Proof): string {
  const { title, text } = describeProof(proof, backticked);
  return `${title}: ${[text, ...proof.notes].join(' ').trim()}`;
}

/** Every proof begins with set-up, so there is nothing to say when a change has passed one: it has mended that too. */
export function describeFailedSetup({ setup, result }: RunState, quote: Quote): string | undefined {
  if (!setup?.failure || result?.proof?.after?.failures === 0) return undefined;
  return `Set-up failed: ${quote(setup.failure.command)} exited with ${setup.failure.exitCode}`;
}

/** What a maintainer should know of where a failure comes from. Nothing, when it is simply the pull request's. */
export function describeCause(
  { cause, check, head, base, trial }: Diagnosis,
  quote: Quote,
  proof?: Proof,
): string | undefined {
  const command = commandOf(check, quote);
  switch (cause) {
    case 'head':
      return undefined;
    case 'base':
      return `This pull request did not cause the failure: ${command} fails the same way on the base branch at ${quote(shortSha(base))}.`;
    case 'mended-base':
      return `This pull request did not cause the failure: ${command} failed the same way on an older commit of the base branch, and no longer does at ${quote(shortSha(base))}. Update the branch.`;
    case 'merge':
      return `${command} passes on the head ${quote(shortSha(head))}, and fails once that is merged with the base ${quote(shortSha(base))}.`;
    case 'flaky':
      // A flaky proof has these counts, and the later ones too.
      if (proof?.status === 'flaky') return `${command} is flaky on unchanged code.`;
      return `${command} is flaky: it failed ${countOf(trial)} on unchanged code.`;
    case 'platform':
      return `${command} failed on ${PLATFORM_NAMES[check.platform ?? 'linux']}, which the sandbox is not. This is a diagnosis, not a proof.`;
    case 'not-reproduced':
      // The proof has said so already.
      if (trial?.inSetup && proof?.before?.inSetup) return undefined;
      if (trial?.inSetup) return `${command} could not run in the sandbox, because set-up failed.`;
      return `${command} did not fail in the sandbox as it did in CI.`;
  }
}

export function describeReview(review: Review, quote: Quote): string {
  if (review.verdict === 'not-reviewed') return `not reviewed (${review.reason})`;
  return `reviewed by ${quote(review.model)} (${review.verdict})`;
}

export function objectionsIn(review: Review | undefined): string[] {
  return review && review.verdict !== 'not-reviewed' ? review.objections : [];
}

/** A script of several lines goes by its step's name. */
export function commandOf({ command, step }: Check, quote: Quote): string {
  const name = step?.name && command.includes('\n') ? `${quote(step.name)} step` : quote(command);
  return step?.folder ? `${name} in ${quote(step.folder)}` : name;
}

function someOf(paths: string[], quote: Quote): string {
  const named = paths.slice(0, MOST_NAMED).map(quote).join(', ');
  return paths.length > MOST_NAMED ? `${named} and ${plural(paths.length - MOST_NAMED, 'more file')}` : named;
}

function countOf(trial: Trial | undefined): string {
  return trial ? `${trial.failures} of ${plural(trial.runs, 'run')}` : 'no runs';
}

function repeatsOf(before: Trial | undefined, after: Trial | undefined): string {
  if (!before || !after) return '';
  if (Math.max(before.runs, after.runs) === 1) return ' (once each: too slow to repeat)';
  if (before.runs === after.runs) return ` (${after.runs} runs each)`;
  return ` (${plural(before.runs, 'run')} red, ${after.runs} green)`;
}
