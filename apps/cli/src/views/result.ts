import { join } from 'node:path';
import { styleText } from 'node:util';
import { formatDollars, receiptOf } from '@muster/budget';
import { artifactFolder, localOriginOf } from '@muster/engine';
import {
  backticked,
  type Change,
  type Decision,
  describeCause,
  describeChange,
  describeEnding,
  describeFailedSetup,
  describeQuotes,
  describeReview,
  filesOfGallery,
  formatDuration,
  galleryOf,
  missingAmong,
  objectionsIn,
  paragraphs,
  plural,
  readableDiffOf,
  type RunState,
  type RunTree,
  summariseProof,
} from '@muster/events';
import { columns, dim, plain } from '../terminal.ts';
import { retryHint } from './team.ts';

const LINES_SHOWN = 120;

export function resultView(tree: RunTree, { home, isWhole }: { home: string; isWhole: boolean }): string {
  const { state } = tree;
  const { result } = state;
  const whole = `${artifactFolder(home, state.id)} has result.json, transcript.jsonl and metadata.json`;
  const shortened = (text: string): string => {
    const lines = plain(text).trimEnd().split('\n');
    if (isWhole || lines.length <= LINES_SHOWN) return lines.join('\n');
    return [
      ...lines.slice(0, LINES_SHOWN),
      dim(`… ${plural(lines.length - LINES_SHOWN, 'more line')}. ${whole}.`),
    ].join('\n');
  };

  return paragraphs(
    `${styleText('bold', plain(state.spec.agent.displayName))} ${describeEnding(state)}`,
    result?.detail && `${plain(result.detail)}\n${dim(howToGoOn(tree))}`,
    result && (state.steps > 0 || state.team?.acceptance) && shortened(result.report),
    filesOfGallery(galleryOf(tree))
      .map(({ name }) => `Picture: ${join(artifactFolder(home, state.id), name)}`)
      .join('\n'),
    plain(evidence(state).join('\n')),
    ...(state.spec.role !== 'team' && (isWhole || result?.reason !== 'done')
      ? childReports(tree, shortened)
      : []),
    result?.change && diffView(result.change, shortened),
    receiptView(tree),
  );
}

export function nextSteps({ id, spec }: RunState): string {
  if (localOriginOf(spec).inPlace)
    return `The change is in your files. \`muster discard ${id}\` takes it out again.`;
  return `Your files are untouched. Next: muster apply ${id}, muster keep ${id} or muster discard ${id}`;
}

export function decisionNote({ spec }: RunState, decision: Decision): string {
  if (decision === 'keep') return `Kept on the branch ${spec.branch}.`;
  if (decision === 'discard') return 'Discarded.';
  const { root, url } = localOriginOf(spec);
  return `Applied to ${url ? 'this checkout' : root}. Nothing was committed.`;
}

function pullOption({ spec }: RunState): string {
  const url = spec.source.installation ? undefined : localOriginOf(spec).url;
  return url ? ` --pr ${url}` : '';
}

/** A parent that did not finish has not passed on what its children found. */
function childReports({ children }: RunTree, shortened: (text: string) => string): string[] {
  return children
    .filter(({ state }) => state.spec.role !== 'reviewer' && state.steps > 0)
    .flatMap((child) => {
      const { state } = child;
      const heading = `${styleText('bold', plain(state.spec.agent.displayName))} ${describeEnding(state)}`;
      return [`${heading}\n${shortened(state.result?.report ?? '')}`, ...childReports(child, shortened)];
    })
    .map((block) => block.replaceAll(/^(?=.)/gm, '  '));
}

function howToGoOn(tree: RunTree): string {
  const { id, spec } = tree.state;
  return spec.role === 'team'
    ? retryHint(tree)
    : `To go on: muster run ${spec.agent.name} --resume ${id}${pullOption(tree.state)}`;
}

function evidence(state: RunState): string[] {
  const { result, diagnosis } = state;
  const { proof, review, citations = [] } = result ?? {};
  const failedSetup = describeFailedSetup(state, backticked);
  const quotes = describeQuotes(result?.quotes, backticked);
  const missing = missingAmong(citations);
  return [
    failedSetup && `${failedSetup}. Install the dependencies, or set \`setup:\` in .github/muster.yml.`,
    diagnosis && describeCause(diagnosis, backticked, proof),
    proof && summariseProof(proof),
    missing.length > 0 ? `Cited, but not in the code: ${missing.join(', ')}` : undefined,
    quotes && [`Quotes: ${quotes.summary}`, ...quotes.failures].join('\n  '),
    review && `Review: ${describeReview(review, (model) => model)}`,
    ...objectionsIn(review).map((objection) => `The reviewer still objects: ${objection}`),
  ].filter((line) => line !== undefined);
}

export function diffView(change: Change, shortened: (text: string) => string): string {
  const coloured = shortened(readableDiffOf(change)).replaceAll(/^[+-].*/gm, (line) =>
    styleText(line.startsWith('+') ? 'green' : 'red', line),
  );
  return `${describeChange(change)}\n${coloured}`;
}

function receiptView(tree: RunTree): string {
  const { rows, costMicros, ceilingMicros, timeMs } = receiptOf(tree);
  const lines = rows.map(
    ({ depth, agent, models, steps, tokens, costMicros: cost, unconfirmedMicros, overran }) => [
      `${'  '.repeat(depth)}${agent}`,
      models.join(', '),
      plural(steps, 'step'),
      `${tokens.fresh + tokens.cacheWrite} fresh, ${tokens.cacheRead} cached, ${tokens.output} out`,
      formatDollars(cost),
      `${unconfirmedMicros > 0 ? `${formatDollars(unconfirmedMicros)} unconfirmed` : ''}${overran ? ' more than was reserved' : ''}`,
    ],
  );
  return dim(
    `${columns(lines)}\n${formatDollars(costMicros)} of ${formatDollars(ceilingMicros)} in ${formatDuration(timeMs)}`,
  );
}
