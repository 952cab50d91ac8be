import { isDeepStrictEqual } from 'node:util';
import {
  type Change,
  clip,
  type Decision,
  diffOf,
  type EventBody,
  mergeParents,
  MusterError,
  placeOf,
  type RunSpec,
  type RunState,
} from '@muster/events';
import { checkedInput, systemPrompt } from '@muster/runner';
import type { Workspace } from '@muster/workspace';
import { briefingRoom } from './briefing-room.ts';
import { describeDiagnosis } from './describe-diagnosis.ts';
import { helperOf } from '../helpers/built-in-helpers.ts';
import { summarise } from '../helpers/summarise.ts';
import type { Briefing, BriefingOrder } from '../host.ts';
import { recall } from '../memory/recall.ts';
import { restoreCommit } from '../worker/open-site.ts';
import { openWorkspace } from './open-workspace.ts';
import { reproduce, requireToolchains } from './reproduce.ts';
import { projectOf, type Run } from '../run.ts';

const NO_BRIEFING: Briefing = { text: '', images: [], gaps: [], checks: [] };
const LONGEST_DROPPED_DIFF = 12_000;
/** Of the briefing's room, what is kept for the reproduction and for earlier work. */
const OWN_SHARE = 0.15;

/** The transcript shows edits as made, so a follow-up has to be told what became of them. */
const FATES: Partial<Record<Decision, string>> = {
  apply: 'Your earlier change was accepted. Your workspace is the code as it stands now.',
  discard: 'Your earlier change was discarded, so none of those edits is in your workspace.',
};

/** Works out what the agent is told and which commit it works on, saves both, and gives its workspace. */
export async function begin(run: Run, earlier: RunState[]): Promise<Workspace | undefined> {
  const { source, startFrom } = run.state.spec;
  // Nearly every run works on the commit that it was asked about, so that checkout is made meanwhile.
  const isKnown = !startFrom || startFrom.base === source.commit;
  const project = projectOf(run.state);
  const [likely, briefed] = await Promise.allSettled([
    isKnown ? openWorkspace(run, source.commit, startFrom) : undefined,
    brief(run, earlier),
  ]);
  if (likely.status === 'rejected') throw likely.reason;
  const fits = isKnown && isDeepStrictEqual(projectOf(run.state), project);
  if (briefed.status === 'fulfilled' && fits && briefed.value === source.commit) return likely.value;

  await likely.value?.close();
  if (briefed.status === 'rejected') throw briefed.reason;
  return openWorkspace(run, briefed.value, run.state.change);
}

/** Gives the commit to work on. */
async function brief(run: Run, earlier: RunState[]): Promise<string> {
  // A twin's turns as a child were told nothing of the thread.
  const previous = earlier.findLast(({ spec }) => isBriefed(spec));
  const { services, state, site, journal } = run;
  const { spec } = state;
  const [instructions] = await Promise.all([
    spec.role === 'reviewer' ? undefined : site.instructions(),
    checkCommandsCanRun(run),
  ]);
  const system = systemPrompt(spec, instructions);
  const room = isBriefed(spec) ? briefingRoom(services.models, spec, system) : Infinity;
  const order: BriefingOrder = {
    previous,
    room: room * (1 - OWN_SHARE),
    reproduce: async (reported) => state.diagnosis ?? reproduce(run, reported, previous),
    summarise: (text) => summarise(run, 'thread', text),
  };
  const briefing = await briefingFor(run, order);
  const notes = spec.agent.program ? undefined : await recall(run, earlier, briefing.text);

  const commit = state.diagnosis?.commit ?? spec.source.commit;
  const earlierBase = spec.startFrom?.base ?? commit;
  if (earlierBase !== commit) {
    const maker = earlier.find(({ diagnosis }) => diagnosis?.commit === earlierBase);
    await restoreCommit(site, earlierBase, mergeParents(maker?.diagnosis));
  }
  const carried = await carryForward(run, commit, room * OWN_SHARE);
  const news = newsOfDiagnosis(state, previous, room * OWN_SHARE);
  const fate = previous?.decision && FATES[previous.decision.kind];
  const context = [briefing.text, notes, news, fate, carried.note].filter(Boolean);
  const asked = taskWithInput(spec);
  const task = context.length > 0 ? `## Your task, from ${spec.requestedBy}\n\n${asked}` : asked;

  const saved: EventBody[] = carried.change ? [{ type: 'workspace_saved', change: carried.change }] : [];
  await journal.append(
    ...saved,
    {
      type: 'subagent_start',
      agent: spec.agent.name,
      model: spec.model.model,
      system,
      tools: spec.agent.tools,
      commit,
      checks: briefing.checks,
      gaps: briefing.gaps,
    },
    { type: 'message_added', kind: 'task', text: [...context, task].join('\n\n'), images: briefing.images },
  );
  return commit;
}

async function briefingFor(run: Run, order: BriefingOrder): Promise<Briefing> {
  const { spec } = run.state;
  const { agent, input, task } = spec;
  const helper = helperOf(agent);
  if (helper) return { ...NO_BRIEFING, text: await helper.gather(run, checkedInput(agent, input, task)) };
  return isBriefed(spec) ? run.site.brief(order) : NO_BRIEFING;
}

function isBriefed({ role, agent }: RunSpec): boolean {
  return (role === 'agent' || role === 'planner') && !agent.program;
}

function taskWithInput({ task, input }: RunSpec): string {
  return input === undefined ? task : `${task}\n\nInput:\n${JSON.stringify(input)}`.trim();
}

/** Better said now than after paying a model to find it out. */
async function checkCommandsCanRun(run: Run): Promise<void> {
  const { agent, policy } = run.state.spec;
  if (!agent.tools.includes('bash')) return;
  const problem = await run.services.shellProblem();
  if (problem) throw new MusterError(problem);
  await requireToolchains(run, policy.project);
}

function newsOfDiagnosis(
  { diagnosis, spec }: RunState,
  previous: RunState | undefined,
  room: number,
): string | undefined {
  const known = previous?.diagnosis;
  if (!diagnosis)
    return placeOf(known) === 'head' ? undefined : 'Your workspace is now the pull request’s head.';
  const isKnown = diagnosis.head === known?.head && diagnosis.commit === known.commit;
  return isKnown ? undefined : describeDiagnosis(diagnosis, spec.policy.project, room);
}

/** Puts earlier work on this run's commit, which may be newer than the one that it was done on. */
async function carryForward(
  { state, site }: Run,
  commit: string,
  room: number,
): Promise<{ change?: Change; note?: string }> {
  const { startFrom } = state.spec;
  if (!startFrom || startFrom.base === commit) return { change: startFrom };

  const rebased = await site.repository.rebase(startFrom, commit);
  if ('merged' in rebased) {
    return {
      change: rebased.merged,
      note: 'There are new commits. Your earlier changes are in place on top of them.',
    };
  }
  const diff = clip(diffOf(startFrom), Math.min(Math.ceil(room), LONGEST_DROPPED_DIFF));
  return {
    note: `New commits conflict with your earlier changes in ${rebased.conflicts.join(', ')}, so none of those changes is in place. Make again what still applies:\n\n${diff}`,
  };
}
