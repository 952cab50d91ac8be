import {
  type Change,
  type CheckedQuote,
  type Citation,
  type HeldFile,
  isRoot,
  mergeParents,
  type Proof,
  type Review,
  type RunResult,
  type RunSpec,
  type RunState,
  unlessEmpty,
} from '@muster/events';
import { checkCitations, holdBack, passesEitherWay, prove } from '@muster/review-gate';
import type { Repository } from '@muster/workspace';
import { workLeftBy } from '../start/start.ts';
import { checksFor } from './checks.ts';
import { isExhibit } from './exhibit.ts';
import { earlierRuns, treeOf } from '../logs.ts';
import { quotesIn } from './readings.ts';
import { reviewWork } from './review-work.ts';
import { benchOf, type Run } from '../run.ts';
import type { Services } from '../services.ts';

export interface Findings {
  report: string;
  output?: RunResult['output'];
  citations: Citation[];
  quotes?: CheckedQuote[];
  change?: Change;
  held: HeldFile[];
  heldChange?: Change;
  proof?: Proof;
  review?: Review;
}

/** Puts a report and its change through the gate. A proof or review that is already logged is not paid for again. */
export async function assess(run: Run, draft: string): Promise<Findings> {
  const { state, journal, site, services } = run;
  const findings = await inspect(services, site.repository, state, draft);

  if (findings.change && !state.proof) {
    await journal.append({ type: 'phase_started', phase: 'proving' });
    const { change } = findings;
    const { children } = await treeOf(services.store, state);
    const earlier = await earlierRuns(services.store, state);
    const checks = checksFor(
      state,
      earlier,
      children.map((child) => child.state),
    );
    const claim = { change, checks, diagnosis: state.diagnosis };
    const needsNone = isExhibit(state.spec.agent, change) && (await passesEitherWay(benchOf(run), claim));
    if (!needsNone) await journal.append({ type: 'proof_finished', proof: await prove(benchOf(run), claim) });
  }

  if (isJudged(state.spec) && !state.review) {
    await journal.append({
      type: 'review_finished',
      review: await reviewWork(run, { ...findings, proof: state.proof }),
    });
  }

  const { proof, review } = state;
  const final =
    review?.verdict === 'rewritten'
      ? await inspect(services, site.repository, state, review.report)
      : findings;
  return { ...final, proof, review };
}

/** The checks that need no command and no model: what may be published, and whether the cited lines and quotes exist. */
export async function inspect(
  { secrets, store }: Services,
  repository: Repository,
  state: RunState,
  report: string,
): Promise<Findings> {
  const { spec } = state;
  if (!isJudged(spec)) return { report, citations: [], held: [] };

  const work = ownWork(state);
  // On a person's own machine nothing is published, so nothing is held back.
  const isPublished = work && hasBranch(spec) && spec.source.installation !== undefined;
  const split = isPublished
    ? await holdBack(repository, work, { agentDirs: spec.policy.agentDirs, secrets })
    : { change: work, held: [] };
  const change = unlessEmpty(split.change);
  const commit = state.start?.commit ?? spec.source.commit;
  const citations = await checkCitations(repository, { commit, change, report });
  const parents = mergeParents(state.diagnosis) ?? [];
  const quotes = await quotesIn(store, state, report);
  return {
    ...split,
    report,
    change,
    quotes,
    citations: await withParents(repository, citations, commit, parents),
  };
}

/** Nobody else has Muster's merge, so a line of it is linked to the parent whose file is the same. */
async function withParents(
  repository: Repository,
  citations: Citation[],
  merge: string,
  parents: string[],
): Promise<Citation[]> {
  const edits = await Promise.all(parents.map((parent) => repository.treeEdits(parent, merge)));
  return citations.map((citation) => ({
    ...citation,
    parent: parents.find((_, index) => edits[index]?.edits.every(({ path }) => path !== citation.path)),
  }));
}

/** A verdict and a proposal are read by code, not shown as reports. */
function isJudged({ role }: RunSpec): boolean {
  return role !== 'reviewer' && role !== 'planner';
}

function hasBranch(spec: RunSpec): boolean {
  return isRoot(spec) || spec.role === 'specialist';
}

function ownWork(state: RunState): Change | undefined {
  const work = workLeftBy(state);
  const isInherited = !isRoot(state.spec) && work?.patch === state.spec.startFrom?.patch;
  return isInherited ? undefined : work;
}
