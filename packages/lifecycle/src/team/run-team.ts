import { acceptedRoster, type Check, type Roster, type Specialist, unlessEmpty } from '@muster/events';
import { tryUnchanged } from '@muster/review-gate';
import { Waiting } from '@muster/runner';
import {
  ancestorsOf,
  attemptId,
  specialistTask,
  type Standing,
  standingsOf,
  startable,
  teamReport,
  whatFellShort,
} from '@muster/team-planner';
import { assess } from '../gate/assess.ts';
import { runChild } from '../children/children.ts';
import { endEvent, type Ending } from '../worker/ending.ts';
import { treeOf } from '../logs.ts';
import { benchOf, type Run } from '../run.ts';
import { combine } from './combine.ts';
import { mend } from './mend.ts';
import { propose } from './propose.ts';

/** Propose, wait for a yes, work, merge, prove, review, mend, end. Stages that the log shows as done are passed over. */
export async function runTeamToEnd(run: Run): Promise<void> {
  const { state, journal, services } = run;
  const roster = acceptedRoster(state);
  if (!roster) {
    await propose(run);
    throw new Waiting('person');
  }

  if (!state.start) await begin(run, roster);
  const standings = await work(run, roster);
  if (!state.team?.isMended) await saveMerge(run, { roster, standings, resolves: true });

  const tree = await treeOf(services.store, state);
  const shortfalls = whatFellShort(tree);
  // What a failed specialist left undone is for a retry, under the limit and tools that were accepted for it.
  if (shortfalls.length === 0) await finish(run, roster, teamReport(tree));
  const findings = await assess(run, teamReport(await treeOf(services.store, state)));
  await journal.append(await endEvent(services, state, endingOf(shortfalls), findings));
}

/** The card's command is run whether or not there is a change to prove. */
async function finish(run: Run, roster: Roster, report: string): Promise<void> {
  const { state, journal } = run;
  if (state.change?.files.length) {
    await assess(run, report);
    await mend(run, report);
  } else if (!state.proof) {
    const proof = await tryUnchanged(benchOf(run), state.spec.source.commit, checkOf(roster));
    await journal.append({ type: 'proof_finished', proof });
  }
}

function checkOf({ command }: Roster): Check {
  return { command, source: 'plan' };
}

function begin({ state: { spec }, journal }: Run, roster: Roster): Promise<void> {
  return journal.append({
    type: 'subagent_start',
    agent: spec.agent.name,
    model: spec.model.model,
    system: '',
    tools: [],
    commit: spec.source.commit,
    checks: [checkOf(roster)],
    gaps: [],
  });
}

/** Starts whoever can start, and throws `Waiting` until nobody is left. The team is woken as each one ends. */
async function work(run: Run, roster: Roster): Promise<Standing[]> {
  const { state, journal, services } = run;
  for (;;) {
    const { seq } = state;
    const standings = standingsOf(await treeOf(services.store, state));
    if (state.phase !== 'working') return standings;

    if (standings.some(({ status }) => status === 'ready' || status === 'working')) {
      for (const specialist of startable(standings, state.spec.policy.parallel)) {
        await startSpecialist(run, roster, standings, specialist).catch(unlessWaiting);
      }
      // A conflict may have ruled a role out, and made room for another.
      if (state.seq !== seq) continue;
      // So that a team which is stopped, or runs out of time, still offers what was finished.
      await saveMerge(run, { roster, standings, resolves: false });
      throw new Waiting('children');
    }
    // A retry that arrives at this moment is carried out, not dropped.
    await journal.appendUnlessStale({ type: 'phase_started', phase: 'merging' }, seq);
  }
}

async function startSpecialist(
  run: Run,
  roster: Roster,
  standings: Standing[],
  specialist: Specialist,
): Promise<void> {
  const { state } = run;
  const { name, agent, model, ceiling } = specialist;
  const roles = ancestorsOf(roster, name);
  const { change, isWhole } = await combine(run, {
    roster,
    standings,
    roles,
    resolves: true,
    neededBy: name,
  });
  if (!isWhole) return;

  const predecessors = standings.filter((other) => roles.includes(other.specialist.name));
  await runChild(run, {
    callId: attemptId(state, name),
    role: 'specialist',
    task: specialistTask(state.spec.task, specialist, predecessors),
    startFrom: unlessEmpty(change),
    branch: `${state.spec.branch}-${name}`,
    agent,
    model,
    ceiling,
  });
}

async function saveMerge(
  run: Run,
  request: { roster: Roster; standings: Standing[]; resolves: boolean },
): Promise<void> {
  const { change } = await combine(run, { ...request, roles: rolesDone(request.standings) });
  if (change.patch !== (run.state.change?.patch ?? ''))
    await run.journal.append({ type: 'workspace_saved', change });
}

function rolesDone(standings: Standing[]): string[] {
  return standings.filter(({ status }) => status === 'done').map(({ specialist }) => specialist.name);
}

function endingOf(shortfalls: string[]): Ending {
  return shortfalls.length === 0 ? { reason: 'done' } : { reason: 'error', detail: shortfalls.join(' ') };
}

function unlessWaiting(error: unknown): void {
  if (!(error instanceof Waiting && error.on === 'children')) throw error;
}
