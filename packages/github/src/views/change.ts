import {
  type Change,
  describeChange,
  holdsForkCode,
  isUndecided,
  mergeParents,
  paragraphs,
  readableDiffOf,
  type RunState,
  shortSha,
} from '@muster/events';
import { codeBlock } from '../text/index.ts';
import { box } from './boxes.ts';
import { proofLine, sentence } from './evidence.ts';
import { code, folded } from './markup.ts';
import { otherBotWarning } from './other-bot.ts';
import { type Scene, targetsPullRequest } from './scene.ts';

const DOING = { apply: 'Applying', keep: 'Keeping', discard: 'Discarding' };

export function changeSection(state: RunState, { publication }: Scene, room: number): string {
  const { change, heldChange } = state.result ?? {};
  const { commit, problem } = publication.branch ?? {};
  const isOnBranch =
    commit && !state.supersededBy && (!state.decision?.outcome || state.decision.kind === 'keep');
  return paragraphs(
    change &&
      diffBlock(
        `${describeChange(change)}${isOnBranch ? ` on ${code(state.spec.branch)}` : ''}`,
        change,
        room,
      ),
    heldChange && diffBlock('The held-back patch', heldChange, room / 2),
    problem && `⚠️ The branch could not be published: ${sentence(problem, 500)}`,
  );
}

/** The boxes while they can act, and afterwards what was decided. */
export function controls(state: RunState, scene: Scene): string | undefined {
  if (!state.result?.change) return undefined;
  if (state.supersededBy && !state.decision)
    return `A follow-up, run ${code(state.supersededBy)}, has taken this change over.`;
  if (holdsForkCode(state) && state.decision?.kind !== 'discard') return forkSteps(state, scene);
  return paragraphs(
    state.decisionProblem && `❌ **That did not work.** ${sentence(state.decisionProblem, 1500)}`,
    decisionLine(state, scene),
    isUndecided(state) && otherBotWarning(state, scene.origin),
    isUndecided(state) && boxes(state, scene),
  );
}

function forkSteps(
  { diagnosis, spec }: RunState,
  { origin, publication: { inlineComments, receipt }, parcel }: Scene,
): string {
  const [, base] = mergeParents(diagnosis) ?? [];
  const merged = base ? ` The patch is for the head merged with ${code(shortSha(base))}.` : '';
  const opening = `Muster never pushes a fork’s code.${merged} ${inlineComments ? 'Commit its suggestions on the changed lines, or put' : 'Put'} the fix on your own checkout`;
  if (!receipt?.url) return `${opening}: save the patch above and \`git apply\` it.`;
  if (!parcel) {
    const again = `muster run ${spec.agent.name} --pr ${origin.thread.repo.htmlUrl}/pull/${origin.thread.number}`;
    return `Muster never pushes a fork’s code, and this fix is too large for a comment or a receipt to carry whole. To make it on your own machine, run ${code(again)}.`;
  }
  const commands = `gh pr checkout ${origin.thread.number}\nmuster apply ${receipt.url}`;
  return paragraphs(
    `${opening}, and push it as yourself:`,
    codeBlock(commands, { language: 'sh', maxBytes: 1000 }),
  );
}

function boxes(state: RunState, { origin }: Scene): string {
  const base = origin.pull?.baseBranch ?? origin.thread.repo.defaultBranch;
  const merging = mergeParents(state.diagnosis) ? `, merging ${code(base)} into it` : '';
  const where = targetsPullRequest(state, origin)
    ? `to this pull request${merging}`
    : `as a pull request against ${code(base)}`;
  return [
    box('apply', `**Apply** ${where}`),
    ...(state.decision ? [] : [box('keep', '**Keep** the branch')]),
    box('discard', '**Discard**'),
  ].join('\n');
}

function decisionLine({ decision, spec }: RunState, { origin }: Scene): string | undefined {
  if (!decision) return undefined;
  const { kind, by, outcome } = decision;
  if (!outcome) return `⏳ ${DOING[kind]}, as ${code(by)} asked.`;
  if (kind === 'discard') return `🗑️ **Discarded** by ${code(by)}.`;
  if (kind === 'keep') return `📌 **Kept** on ${code(spec.branch)} by ${code(by)}.`;
  if (!outcome.commit) return `✅ **Applied** by ${code(by)} as #${outcome.pullRequest}.`;
  const link = `[${shortSha(outcome.commit)}](${origin.thread.repo.htmlUrl}/commit/${outcome.commit})`;
  return paragraphs(
    `✅ **Applied** by ${code(by)} in ${link}.${outcome.proof ? ' The head had moved, so the change was merged onto it and tested again.' : ''}`,
    outcome.proof && proofLine(outcome.proof, 1500),
  );
}

function diffBlock(summary: string, change: Change, room: number): string {
  return folded(summary, codeBlock(readableDiffOf(change), { language: 'diff', maxBytes: room }));
}
