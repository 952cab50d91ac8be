import {
  delegatesOf,
  describeEnding,
  describeReview,
  formatDuration,
  paragraphs,
  plural,
  type RunState,
  type RunTree,
  timeUsed,
} from '@muster/events';
import { retryBoxes, teamAccount } from '../team/status.ts';
import { inlineText, safeMarkdown } from '../text/index.ts';
import { callLog } from './call-log.ts';
import { changeSection, controls } from './change.ts';
import { ciLine, rerunOffer } from './ci.ts';
import { evidenceOf } from './evidence.ts';
import { gallerySection } from './gallery.ts';
import { code, dotted, fitted, folded, nameOf, quotedBlock } from './markup.ts';
import { costLine } from './progress.ts';
import { reportOf } from './report.ts';
import { pageOf, type Scene } from './scene.ts';

/** Mentions the person who asked, since an edit notifies nobody otherwise. */
export function resultComment(tree: RunTree, scene: Scene): string {
  const { state } = tree;
  const receipt = scene.publication.receipt?.url;
  const page = pageOf(state, scene);
  const notes = state.spec.model.notes.map((note) => inlineText(note, 200));
  const isTeam = state.spec.role === 'team';
  return fitted((room) =>
    paragraphs(
      dotted(`${nameOf(state)} ${describeEnding(state)}`, `for @${state.spec.requestedBy}`, ruleNote(scene)),
      whyItEnded(state),
      isTeam && teamAccount(tree, scene, room / 2),
      state.steps > 0 && reportOf(state, scene, room / 2, receipt),
      gallerySection(scene),
      evidenceOf(state, room / 4),
      !isTeam && childBlocks(tree, scene, room / 2),
      changeSection(state, scene, state.spec.source.fork ? room : room / 3),
      originalReport(state, room / 8),
      callLog(state, room / 8),
      controls(state, scene),
      isTeam && retryBoxes(tree),
      rerunOffer(state, scene),
      ciLine(scene),
      `<sub>${dotted(badge(state), formatDuration(timeUsed(tree)), costLine(tree), receipt && `[receipt](${receipt})`, page && `[transcript](${page}/transcript)`, `run ${code(state.id)}`, ...notes.slice(0, 2))}</sub>`,
    ),
  );
}

export function badge({ result }: RunState): string | undefined {
  const review = result?.review;
  if (!review) return undefined;
  return describeReview(
    review.verdict === 'not-reviewed' ? { ...review, reason: inlineText(review.reason, 200) } : review,
    code,
  );
}

export function originalReport({ result }: RunState, maxBytes: number): string | undefined {
  if (result?.review?.verdict !== 'rewritten') return undefined;
  return folded('The report before review', safeMarkdown(result.review.original, { maxBytes }));
}

function ruleNote({ origin: { rule } }: Scene): string | undefined {
  return rule && `by the rule for the ${rule.kind === 'check' ? 'failed check' : 'label'} ${code(rule.name)}`;
}

function whyItEnded({ result, supersededBy, start, spec }: RunState): string | undefined {
  if (!result?.detail) return undefined;
  const next =
    supersededBy || (spec.role === 'team' && result.reason === 'error')
      ? ''
      : ` \`/muster continue\` ${start ? 'picks up where it left off' : 'tries again'}.`;
  return quotedBlock(`${safeMarkdown(result.detail, { maxBytes: 2000 }).trim()}${next}`);
}

/** Each child's report is posted whatever became of its parent. */
function childBlocks(tree: RunTree, scene: Scene, room: number): string {
  const children = delegatesOf(tree);
  const shown = children.slice(0, Math.ceil(room / 1000));
  const blocks = shown.map((child) => {
    const { state } = child;
    const share = room / shown.length;
    const summary = dotted(
      `<b>${inlineText(state.spec.agent.displayName, 60)}</b> ${describeEnding(state)}`,
      code(state.spec.model.model),
      costLine(child),
    );
    const body = paragraphs(
      `<i>${inlineText(state.spec.task || JSON.stringify(state.spec.input), 200)}</i>`,
      state.result?.detail && inlineText(state.result.detail, 300),
      reportOf(state, scene, share / 2),
      childBlocks(child, scene, share / 2),
      `<sub>${dotted(badge(state), `thinking ${state.spec.model.thinking}`)}</sub>`,
    );
    return quotedBlock(folded(summary, body));
  });
  const rest = children.length - shown.length;
  return paragraphs(...blocks, rest > 0 && `${plural(rest, 'more specialist')} on the receipt.`);
}
