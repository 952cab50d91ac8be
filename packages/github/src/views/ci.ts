import { paragraphs, plural, type RunState, shortSha } from '@muster/events';
import { box } from './boxes.ts';
import { sentence } from './evidence.ts';
import { code } from './markup.ts';
import type { Scene } from './scene.ts';

/** What the repository's real CI made of the commit that Apply pushed, or of a rerun. */
export function ciLine({ origin, publication: { ci } }: Scene): string | undefined {
  if (!ci) return undefined;
  const link = `[${shortSha(ci.commit)}](${origin.thread.repo.htmlUrl}/commit/${ci.commit}/checks)`;
  const where = `${ci.beingRerun.length > 0 ? 'the rerun of ' : ''}${link}`;
  const { status = 'running', names = [], count = 0 } = ci.outcome ?? {};
  const listed = `${names.map(code).join(', ')}${count > names.length ? ` and ${count - names.length} more` : ''}`;
  return {
    running: `⏳ Waiting for CI on ${where}.`,
    passed: `✅ **CI passed** on ${where}: ${plural(count, 'check')}.`,
    failed: `❌ **CI failed** on ${where}: ${listed}.`,
    unfinished: `⚪ **CI did not finish** on ${where}${listed && `: ${listed}`}.`,
    silent: `⚪ **No CI has reported** on ${where}.`,
  }[status];
}

/** A proof in the sandbox does not outweigh the real thing. */
export function ciDoubts({ publication: { ci } }: Scene): string[] {
  return ci?.outcome?.status === 'failed' ? ['CI failed'] : [];
}

/** Offered for a flaky failure, until a rerun is under way or has passed. */
export function rerunOffer(state: RunState, { publication: { rerun, ci } }: Scene): string | undefined {
  const { diagnosis, result, start, supersededBy, decision } = state;
  if (supersededBy || decision?.kind === 'apply') return undefined;
  const isFlaky = diagnosis?.cause === 'flaky' || result?.proof?.status === 'flaky';
  const isOpen = !ci || ci.outcome?.status === 'failed';
  return paragraphs(
    rerun?.problem
      ? `❌ **Not rerun.** ${sentence(rerun.problem, 600)}`
      : rerun && `🔁 **Rerun** by ${code(rerun.by)}.`,
    isFlaky && isOpen && start?.checks.length && box('rerun', '**Rerun** the failed jobs'),
  );
}
