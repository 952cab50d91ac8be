import {
  isRoot,
  MusterError,
  paragraphs,
  type Review,
  type RunSpec,
  runsOf,
  type RunState,
} from '@muster/events';
import type { Models } from '@muster/models';
import { review, reviewerAgent } from '@muster/review-gate';
import { accountsOf } from '../accounts.ts';
import type { Findings } from './assess.ts';
import { runChild } from '../children/children.ts';
import { childsOwnChange } from '../children/merge-child.ts';
import { earlierRuns, treeOf } from '../logs.ts';
import { readingsOf } from './readings.ts';
import type { Run } from '../run.ts';

const MOST_INPUT_BYTES = 60_000;
/** Of the money left, the share that the reviewer's input may take; the rest is for its answer. */
const INPUT_SHARE = 0.5;
const MOST_EARLIER_TASKS = 5;

/** Has a reviewer, as a child run with its own line on the receipt, judge the findings. */
export async function reviewWork(run: Run, findings: Findings): Promise<Review> {
  const { state, services, journal } = run;
  const { spec } = state;
  if (!spec.policy.review) return { verdict: 'not-reviewed', reason: 'review is turned off' };
  if (spec.agent.output) return { verdict: 'not-reviewed', reason: 'its output is typed' };

  let model: RunSpec['model'];
  try {
    model = reviewerModel(services.models, spec);
  } catch (error) {
    if (error instanceof MusterError) return { verdict: 'not-reviewed', reason: error.message };
    throw error;
  }

  await journal.append({ type: 'phase_started', phase: 'reviewing' });
  const balances = await services.store.ledger().balances(accountsOf(spec));
  const ceiling = Math.max(0, Math.min(...balances.map(({ available }) => available)));
  const affordableBytes = (ceiling * INPUT_SHARE) / services.models.describe(model).inputMicrosPerToken;
  const [earlier, tree] = await Promise.all([
    earlierRuns(services.store, state),
    treeOf(services.store, state),
  ]);
  // A report may rest on what an earlier turn or a child ran.
  const calls = [...earlier, ...tree.children.flatMap(runsOf), state].flatMap((each) => each.calls);
  return review({
    ...findings,
    // A child answers for its own change, not for what its parent had done before.
    change: isRoot(spec) ? findings.change : await childsOwnChange(run.site.repository, state),
    task: assignmentOf(spec, earlier),
    readings: readingsOf(state),
    commands: calls.flatMap(({ target = '', result }) =>
      result?.exitCode === undefined ? [] : [{ command: target, exitCode: result.exitCode }],
    ),
    maxInputBytes: Math.floor(Math.min(affordableBytes || MOST_INPUT_BYTES, MOST_INPUT_BYTES)),
    async ask(task) {
      const child = {
        callId: `review-${state.team?.isMended ? 'mended' : state.steps}`,
        role: 'reviewer',
        agent: reviewerAgent,
        task,
        model,
        ceiling,
      } as const;
      const result = await runChild(run, child);
      if (result.reason === 'done') return { model: model.model, text: result.report };
      return {
        failure:
          result.reason === 'cost-limit'
            ? 'too little of the budget was left'
            : (result.detail ?? result.reason),
      };
    },
  });
}

/** A bare `@debugger`, or a follow-up's "go on", says nothing of what was wanted. */
function assignmentOf({ task, role, agent }: RunSpec, earlier: RunState[]): string {
  return paragraphs(
    task,
    role === 'agent' && `The agent’s job: ${agent.description}`,
    ...earlier.slice(-MOST_EARLIER_TASKS).map(({ spec }) => `Asked earlier: ${spec.task}`),
  );
}

function reviewerModel(models: Models, { policy, model }: RunSpec): RunSpec['model'] {
  if (!policy.reviewModel) return models.stronger(model);
  return models.choose({
    models: [{ name: policy.reviewModel, by: 'settings' }],
    thinking: [],
    parent: model,
  });
}
