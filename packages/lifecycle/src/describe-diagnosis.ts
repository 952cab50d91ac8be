import { resembles } from '@muster/digest';
import { type Diagnosis, shortSha, untrusted } from '@muster/events';

/** Tells the agent what Muster found by running CI's command, which saves it the step. */
export function describeDiagnosis(diagnosis: Diagnosis): string {
  const { check, trial } = diagnosis;
  const isNews = trial && trial.failures > 0 && !resembles(check.failure ?? '', trial.output);
  const output = isNews ? `\n\n${untrusted(trial.output)}` : '';
  return `## Reproduction\n\nCI’s command:\n\`\`\`sh\n${check.command}\n\`\`\`\n${finding(diagnosis)}${output}`;
}

function finding({ cause, check, head, base, trial }: Diagnosis): string {
  const counts = `${trial?.failures} of ${trial?.runs} runs`;
  switch (cause) {
    case 'head':
      return 'It fails in your workspace too, so there is no need to run it before you have a fix.';
    case 'base':
      return `It fails the same way on the base branch (${shortSha(base)}), so this pull request did not cause it. Your workspace is that base commit, without the pull request’s changes. Fix it there.`;
    case 'merge':
      return `It passes on the head (${shortSha(head)}) and fails once that is merged with the base (${shortSha(base)}). Your workspace is that merge.`;
    case 'flaky':
      return `It failed ${counts} on unchanged code, so it is flaky. Look for what varies: time, order, randomness or shared state.`;
    case 'platform':
      return `It failed on ${check.platform}, which this sandbox is not. Reason from the log, and say that you could not run it there.`;
    case 'not-reproduced':
      return 'It does not fail here as it did in CI. Look for what differs: environment, versions, services or timing.';
  }
}
