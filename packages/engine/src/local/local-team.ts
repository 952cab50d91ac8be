import {
  acceptedRoster,
  MusterError,
  openRevision,
  type Revision,
  type RosterEdit,
  type RunSpec,
  type RunTree,
  toMicros,
} from '@muster/events';
import { runId } from '@muster/lifecycle';
import type { TeamControl } from '@muster/team-planner';
import { requireSoundSettings } from '../find-agent.ts';
import { writeArtifacts } from './artifacts.ts';
import { localOriginOf } from './local-host.ts';
import { attend, type RunOptions, userName } from './local-run.ts';
import type { LocalProject } from './open-project.ts';
import { openCheckout, type Subject } from './subject.ts';

export type TeamAnswer = RosterEdit | { kind: 'revise'; text: string } | { kind: 'accept' | 'cancel' };

export interface Proposal {
  spec: RunSpec;
  revision: Revision;
  /** Why the last answer did nothing. */
  problem?: string;
}

type Shared = 'budgetUsd' | 'timeMs' | 'model' | 'review' | 'signal' | 'onEvent' | 'onQuestion';

export interface TeamOptions extends Pick<RunOptions, Shared> {
  /** A new team's objective, or an earlier team to go on with: all that it left undone, or one failed specialist. */
  team: { objective: string } | { resume: string; retry?: string };
  /** Asked until it accepts or cancels. With no answer, the proposal is left waiting and nothing runs. */
  onProposal(proposal: Proposal): Promise<TeamAnswer | undefined>;
}

export async function runTeamLocally(project: LocalProject, options: TeamOptions): Promise<RunTree> {
  const { engine, lifecycle, configuration, sessions } = project;
  const subject = await openCheckout(project);
  const session = { subject, registry: configuration.registry, canAsk: options.onQuestion !== undefined };
  const requestId = runId();
  const ids = [runId(requestId), ...('resume' in options.team ? [options.team.resume] : [])];
  for (const id of ids) sessions.set(id, session);
  try {
    const id = await begin(project, subject, options, requestId);
    await attend(project, id, options, async (event) => {
      const isWaiting = event.runId === id && event.type === 'run_waiting' && event.on === 'person';
      return isWaiting && !(await negotiate(project, id, options));
    });
    const tree = await lifecycle.tree(id);
    await writeArtifacts(engine.operator.home, engine.store, tree);
    return tree;
  } finally {
    for (const id of ids) sessions.delete(id);
  }
}

async function begin(
  { lifecycle, configuration }: LocalProject,
  subject: Subject,
  { team, budgetUsd, timeMs, model, review }: TeamOptions,
  requestId: string,
): Promise<string> {
  requireSoundSettings(configuration);
  if ('resume' in team) {
    const { state } = await lifecycle.tree(team.resume);
    const { id, spec, result } = state;
    const { root, url } = localOriginOf(spec);
    if (spec.role !== 'team') throw new MusterError(`Run ${id} is not a team.`);
    if (url) throw new MusterError(`That team is for ${url}. Propose it there, with \`/team <objective>\`.`);
    if (root !== subject.root) throw new MusterError(`Run ${id} was in ${root}. Resume it from there.`);
    const wasCutShort = acceptedRoster(state) && result && result.reason !== 'done';
    if (team.retry || wasCutShort)
      return lifecycle.retrySpecialist(id, { role: team.retry, by: userName(), requestId });
    await lifecycle.wake(spec);
    return id;
  }

  const id = runId(requestId);
  const { policy } = configuration.settings;
  await lifecycle.startTeam({
    id,
    task: team.objective,
    requestedBy: userName(),
    thread: id,
    source: subject.source,
    policy: { ...policy, review: review ?? policy.review },
    options: { budget: budgetUsd === undefined ? undefined : toMicros(budgetUsd), timeMs, model },
    origin: { root: subject.root, inPlace: false },
  });
  return id;
}

/** False when the proposal is left open. */
async function negotiate({ lifecycle }: LocalProject, id: string, options: TeamOptions): Promise<boolean> {
  let problem: string | undefined;
  for (;;) {
    const { state } = await lifecycle.tree(id);
    const revision = openRevision(state);
    if (!revision) return true;
    const answer = await options.onProposal({ spec: state.spec, revision, problem });
    if (!answer) return options.signal?.aborted ?? false;
    try {
      await lifecycle.controlTeam(id, controlFor(answer, revision));
      problem = undefined;
    } catch (error) {
      if (!(error instanceof MusterError)) throw error;
      problem = error.message;
    }
  }
}

function controlFor(answer: TeamAnswer, { number }: Revision): TeamControl {
  const by = userName();
  if ('role' in answer) return { kind: 'change', edits: [answer], by, requestId: runId() };
  if (answer.kind === 'revise')
    return { kind: 'change', edits: [], note: answer.text, by, requestId: runId() };
  return answer.kind === 'accept' ? { kind: 'accept', revision: number, by } : { kind: 'cancel', by };
}
