import { formatDollars, type Receipt, receiptOf, type ReceiptRow } from '@muster/budget';
import {
  describeEnding,
  formatDuration,
  holdsForkCode,
  isUndecided,
  paragraphs,
  redactSecrets,
  type RunState,
  type RunTree,
} from '@muster/events';
import { codeBlock, inlineText } from '../text/index.ts';
import { ciDoubts, ciLine } from './ci.ts';
import { evidenceOf, sentence } from './evidence.ts';
import { type Finding, findingsIn } from './findings.ts';
import { code, dotted, fitted, folded, listWithin, table } from './markup.ts';
import { otherBotOf } from './other-bot.ts';
import { reportOf } from './report.ts';
import { badge, originalReport } from './result.ts';
import type { Scene } from './scene.ts';

const MOST_ANNOTATIONS = 50;

const ACTIONS = [
  { identifier: 'apply', label: 'Apply', description: 'Commit this change' },
  { identifier: 'keep', label: 'Keep', description: 'Keep the branch and change nothing' },
  { identifier: 'discard', label: 'Discard', description: 'Delete the branch' },
];

export interface ReceiptCheck {
  name: string;
  /** Never `failure`: a receipt does not block a merge. */
  conclusion: 'success' | 'neutral';
  output: { title: string; summary: string; text: string };
  actions: typeof ACTIONS;
  annotations: {
    path: string;
    start_line: number;
    end_line: number;
    annotation_level: 'notice';
    message: string;
  }[];
}

export function receiptCheck(tree: RunTree, scene: Scene): ReceiptCheck {
  const { state } = tree;
  const ofRun = receiptOf(tree);
  const receipt = { ...ofRun, doubts: [...ofRun.doubts, ...ciDoubts(scene)] };
  const cost = `${formatDollars(receipt.costMicros)} of ${formatDollars(receipt.ceilingMicros)}`;
  const canDecide = isUndecided(state) && !holdsForkCode(state);
  // The check is on the head, so only lines that the head has can be annotated.
  const findings = findingsIn(state).filter(
    ({ citation }) => (citation.parent ?? state.start?.commit) === state.spec.source.commit,
  );
  return {
    name: `Muster / ${state.spec.agent.name}`,
    conclusion: receipt.doubts.length === 0 ? 'success' : 'neutral',
    output: {
      title: dotted(receipt.doubts.join(', ') || describeEnding(state), cost),
      summary: fitted((room) => summary(state, receipt, scene, room)),
      text: fitted(
        (room) =>
          paragraphs(
            scene.parcel,
            '## Report',
            reportOf(state, scene, room),
            originalReport(state, room / 2),
          ),
        60_000,
      ),
    },
    actions: canDecide ? actionsFor(state, scene) : [],
    annotations: findings.slice(0, MOST_ANNOTATIONS).map(annotation),
  };
}

function actionsFor(state: RunState, { origin }: Scene): typeof ACTIONS {
  const warning = otherBotOf(state, origin) && { description: 'Another bot may overwrite this commit' };
  return ACTIONS.filter(({ identifier }) => identifier !== state.decision?.kind).map((action) =>
    action.identifier === 'apply' && warning ? { ...action, ...warning } : action,
  );
}

function summary(state: RunState, receipt: Receipt, scene: Scene, room: number): string {
  const { origin, publication } = scene;
  const { result, spec } = state;
  const commands = receipt.commands.map(({ command, exitCode }) => dotted(code(command), `exit ${exitCode}`));
  const files = (result?.change?.files ?? []).map(({ path, added, removed }) =>
    dotted(code(path), `+${added} −${removed}`),
  );
  const denied = receipt.denied.map(({ tool, target }) => `${inlineText(tool, 40)} ${code(target)}`);
  const ci = publication.ci && {
    commit: publication.ci.commit,
    status: publication.ci.outcome?.status ?? 'running',
  };
  const section = (title: string, items: string[]): string | false =>
    items.length > 0 && `### ${title}\n\n${listWithin(items, room / 8)}`;
  return paragraphs(
    dotted(
      `Run ${code(state.id)} on #${origin.thread.number}`,
      `for ${code(spec.requestedBy)}`,
      badge(state),
    ),
    result?.detail && sentence(result.detail, 2000),
    table(
      ['Agent', 'Model', 'Steps', 'Fresh tokens', 'Cached', 'Output', 'Time', 'Cost'],
      [...receipt.rows.slice(0, Math.ceil(room / 500)).map(cells), totals(receipt)],
    ),
    evidenceOf(state, room / 4),
    ciLine(scene),
    section('Commands', commands),
    section('Files changed', files),
    section('Denied', denied),
    folded(
      'As JSON',
      codeBlock(JSON.stringify({ ...jsonOf(state, receipt, room), ci }), {
        language: 'json',
        maxBytes: 64_000,
      }),
    ),
  );
}

function cells(row: ReceiptRow): string[] {
  const { fresh, cacheWrite, cacheRead, output } = row.tokens;
  const notes = [
    row.unconfirmedMicros > 0 && `${formatDollars(row.unconfirmedMicros)} unconfirmed`,
    row.overran && 'more was reported than reserved',
  ];
  return [
    `${'↳ '.repeat(row.depth)}${code(row.agent)}`,
    row.models.map(code).join(', '),
    ...[row.steps, fresh + cacheWrite, cacheRead, output].map((count) => count.toLocaleString('en')),
    formatDuration(row.timeMs),
    dotted(`${formatDollars(row.costMicros)} of ${formatDollars(row.ceilingMicros)}`, ...notes),
  ];
}

function totals({ timeMs, costMicros, ceilingMicros }: Receipt): string[] {
  return [
    '**Total**',
    '',
    '',
    '',
    '',
    '',
    formatDuration(timeMs),
    `**${formatDollars(costMicros)}** of ${formatDollars(ceilingMicros)}`,
  ];
}

/** Lists are cut rather than the text, so that it always parses. */
function jsonOf({ result }: RunState, receipt: Receipt, room: number): object {
  const most = Math.ceil(room / 500);
  const { status, reason, change, proof, review, held } = result ?? {};
  return {
    ...receipt,
    status,
    reason,
    rows: receipt.rows.slice(0, most),
    commands: receipt.commands
      .slice(-most)
      .map((entry) => ({ ...entry, command: redactSecrets(entry.command).slice(0, 200) })),
    denied: receipt.denied
      .slice(-most)
      .map((entry) => ({ ...entry, target: redactSecrets(entry.target).slice(0, 200) })),
    files: change?.files.slice(0, most),
    held: held?.slice(0, most),
    proof: proof && {
      status: proof.status,
      commit: proof.commit,
      mergeOf: proof.mergeOf,
      command: proof.check && redactSecrets(proof.check.command).slice(0, 1000),
    },
    review: review?.verdict,
  };
}

function annotation({ citation, text }: Finding): ReceiptCheck['annotations'][number] {
  const { path, line, endLine = line } = citation;
  return {
    path,
    start_line: line,
    end_line: endLine,
    annotation_level: 'notice',
    message: redactSecrets(text).slice(0, 4000),
  };
}
