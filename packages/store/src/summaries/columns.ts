import { type EventBody, oneLine, type Phase, redactSecrets, type RunSpec, shorten } from '@muster/events';
import { type Insertable, sql, type UpdateObject } from 'kysely';
import type { Sql } from '../database.ts';
import type { Tables } from '../tables.ts';
import type { SummaryColumns } from './tables.ts';

type Changes = UpdateObject<Tables, 'runs'>;

const EXCERPT_LENGTH = 200;

const PHASES: Record<Phase, string> = {
  preparing: 'Preparing a checkout',
  reproducing: 'Reproducing the failure',
  working: 'Thinking',
  merging: 'Merging',
  proving: 'Proving its change',
  reviewing: 'Being reviewed',
};

export function openingColumns(spec: RunSpec): Insertable<SummaryColumns> {
  const { id, agent, requestedBy, thread, model, policy } = spec;
  const task = excerpt(spec.task);
  // A reviewer's words repeat its parent's.
  const words = spec.role === 'reviewer' ? [id] : [id, agent.name, requestedBy, model.model, thread, task];
  return {
    person: requestedBy,
    model: model.model,
    thinking: model.thinking,
    day_ceiling: policy.repositoryDayCost,
    task,
    search: `${words.join(' ').toLowerCase()} `,
  };
}

/** A child takes its parent's family and person. Any other run founds a family. */
export async function joinFamily(transaction: Sql, runId: string): Promise<void> {
  await transaction
    .updateTable('runs')
    .set((run) => {
      const parent = run.selectFrom('runs as elder').whereRef('elder.id', '=', 'runs.parent');
      return {
        family: run.fn.coalesce(parent.select('elder.family'), 'position'),
        person: run.fn.coalesce(parent.select('elder.person'), 'person'),
      };
    })
    .where('id', '=', runId)
    .execute();
}

/** How these events change their run's summary. */
export function columnsAfter(bodies: EventBody[], at: number): Changes {
  const cost = bodies.reduce((sum, body) => sum + (body.type === 'model_charged' ? body.charge.cost : 0), 0);
  const changes: Changes = cost > 0 ? { cost: sql`cost + ${cost}` } : {};
  for (const body of bodies) Object.assign(changes, changesBy(body, at));
  return changes;
}

function changesBy(body: EventBody, at: number): Changes {
  switch (body.type) {
    case 'phase_started':
      return { output: PHASES[body.phase] };
    case 'subagent_start':
    case 'subagent_step':
      return { output: PHASES.working };
    case 'tool_started':
      return { output: excerpt(`${body.tool} ${body.target}`) };
    case 'stop_requested':
      return { stopping: 1, proposing: 0 };
    case 'team_proposed':
      return { proposing: 1, output: 'Proposed a team' };
    case 'team_revision_requested':
      return { proposing: 0, output: 'Revising the proposal' };
    case 'team_accepted':
      return { proposing: 0, output: 'The team is at work' };
    case 'question_asked':
      return { question: JSON.stringify(body.question), output: 'Waiting for an answer' };
    case 'question_answered':
      return { question: null, output: PHASES.working };
    case 'subagent_end': {
      const output = excerpt(body.detail ?? body.report);
      return {
        output,
        search: sql`search || ${output.toLowerCase()}`,
        reason: body.reason,
        ended_at: at,
        has_change: body.change ? 1 : 0,
        stopping: 0,
        proposing: 0,
        question: null,
      };
    }
    case 'run_superseded':
      return { superseded: 1 };
    case 'decision_made':
      return { decision: body.decision, settled: 0, decision_problem: null };
    case 'decision_carried_out':
      return { settled: 1 };
    case 'decision_failed':
      return { decision: null, settled: 0, decision_problem: body.problem };
    default:
      return {};
  }
}

/** Redacted before it is cut, since half of a secret would no longer be recognised. */
function excerpt(text: string): string {
  return shorten(oneLine(redactSecrets(text.slice(0, 20 * EXCERPT_LENGTH))), EXCERPT_LENGTH);
}
