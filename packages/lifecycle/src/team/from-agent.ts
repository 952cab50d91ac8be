import { MusterError, rootIdOf } from '@muster/events';
import { rulesOf } from '@muster/runner';
import { readObjective } from '@muster/team-planner';
import { findRun, readRun } from '../logs.ts';
import type { Run } from '../run.ts';
import { runId } from '../start/run-id.ts';
import { planTeam, startTeam, type TeamRequest } from './start-team.ts';

/** Proposes a team as a run of its own, under the caller's rules. The caller cannot accept it, and does not wait. */
export async function proposeFromAgent(
  { state: { spec }, services }: Run,
  objective: string,
): Promise<string> {
  const { store } = services;
  const task = readObjective(objective);
  const { spec: root } = await readRun(store, rootIdOf(spec));

  // Planning is paid for before anyone has said yes, so a run and its children get one proposal between them.
  const id = runId(`${root.id}/team`);
  const earlier = await findRun(store, id);
  if (earlier && earlier.spec.task !== task)
    throw new MusterError(`This run has already proposed team ${id}.`);

  const { name, tools, agents } = spec.agent;
  const { requestedBy, thread, source, origin } = root;
  const request: TeamRequest = {
    id,
    task,
    requestedBy,
    thread,
    source,
    origin,
    policy: { ...spec.policy, rules: rulesOf(spec) },
    options: {},
    proposedBy: { name, tools, agents },
  };
  // In a terminal nobody sees a card until they ask for it, so the planning waits for that too.
  if (source.installation) await startTeam(services, request);
  else await store.runs.create(planTeam(services, request), []);
  return id;
}
