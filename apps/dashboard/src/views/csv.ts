import type { Engine } from '@muster/engine';
import { DOLLAR, redactSecrets } from '@muster/events';
import { stringify } from 'csv-stringify/sync';
import type { Project } from '../api.ts';
import { placeOf } from './lines.ts';

const COLUMNS = [
  'run',
  'parent',
  'started',
  'thread',
  'agent',
  'model',
  'person',
  'status',
  'cost_usd',
  'task',
];

/** A cell that starts as a formula does is given an apostrophe, so that a spreadsheet shows it and does not run it. */
const AS_TEXT = { escape_formulas: true, quoted_string: true, record_delimiter: 'windows' } as const;

/** One row a run, each with only its own cost, so that the column adds up. */
export async function* csvOf(
  { store }: Engine,
  projects: Project[],
  fromDay: number,
): AsyncGenerator<string> {
  const byKey = new Map(projects.map((project) => [project.key, project]));
  // Excel reads a file with no byte order mark in a legacy encoding.
  yield stringify([COLUMNS], { ...AS_TEXT, bom: true });
  for await (const runs of store.summaries.during({ repositories: [...byKey.keys()], fromDay })) {
    const rows = runs.map((run) => {
      const project = byKey.get(run.repository);
      const thread = project && placeOf(run, project).name;
      const { id, parent, createdAt, agent, model, person, status, cost, task } = run;
      const started = new Date(createdAt).toISOString();
      return [id, parent, started, thread, agent, model, person, status, cost / DOLLAR, redactSecrets(task)];
    });
    yield stringify(rows, AS_TEXT);
  }
}
