import { digest, resembles } from '@muster/digest';
import { clip, type Diagnosis, paragraphs, placeOf, type Project, shortSha, untrusted } from '@muster/events';
import { scriptOf } from '@muster/review-gate';

const BYTES_A_TOKEN = 4;

/** Tells the agent what Muster found by running CI's command, which saves it the step. */
export function describeDiagnosis(diagnosis: Diagnosis, project: Project, room: number): string {
  const { check, trial } = diagnosis;
  // The runner shows the output of a set-up that failed.
  const isNews =
    trial && trial.failures > 0 && !trial.inSetup && !resembles(check.failure ?? '', trial.output);
  return paragraphs(
    '## Reproduction',
    `CI’s command, as Muster runs it:\n${untrusted(clip(scriptOf(check, project), Math.ceil(room / 2)))}`,
    [finding(diagnosis), whereabouts(diagnosis)].join(' ').trim(),
    isNews && untrusted(digest(trial.output, { maxTokens: room / 2 / BYTES_A_TOKEN }).text),
  );
}

function finding({ cause, check, head, base, trial }: Diagnosis): string {
  const counts = `${trial?.failures} of ${trial?.runs} runs`;
  switch (cause) {
    case 'head':
      return 'It fails in your workspace too, so there is no need to run it before you have a fix.';
    case 'base':
      return 'It fails the same way on the base branch, so this pull request did not cause it.';
    case 'mended-base':
      return `It failed the same way on an older commit of the base branch, and no longer does at ${shortSha(base)}. The pull request needs only to be brought up to date: say so, and change nothing for this failure.`;
    case 'merge':
      return `It passes on the head (${shortSha(head)}) and fails once that is merged with the base.`;
    case 'flaky':
      return `It failed ${counts} on unchanged code, so it is flaky. Look for what varies: time, order, randomness or shared state.`;
    case 'platform':
      return `It failed on ${check.platform}, which this sandbox is not. Reason from the log, and say that you could not run it there.`;
    case 'not-reproduced':
      if (trial?.inSetup) return 'It could not be run here, because set-up failed.';
      return 'It does not fail here as it did in CI. Look for what differs: environment, versions, services or timing.';
  }
}

function whereabouts(diagnosis: Diagnosis): string {
  const base = shortSha(diagnosis.base);
  return {
    head: '',
    base: `Your workspace is the base (${base}), without the pull request’s changes. Fix it there.`,
    merge: `Your workspace is the head merged with the base (${base}).`,
  }[placeOf(diagnosis)];
}
