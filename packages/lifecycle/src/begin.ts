import {
  type Change,
  type Decision,
  type Diagnosis,
  diffOf,
  clip,
  type EventBody,
  MusterError,
  type RunState,
} from '@muster/events';
import { diagnose } from '@muster/review-gate';
import { systemPrompt } from '@muster/runner';
import type { Workspace } from '@muster/workspace';
import { describeDiagnosis } from './describe-diagnosis.ts';
import type { Briefing } from './host.ts';
import { openWorkspace } from './open-workspace.ts';
import { benchOf, type Run } from './run.ts';

const NO_BRIEFING: Briefing = { text: '', images: [], gaps: [], checks: [] };
const LONGEST_DROPPED_DIFF = 12_000;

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
  const [likely, briefed] = await Promise.allSettled([
    isKnown ? openWorkspace(run, source.commit, startFrom) : undefined,
    brief(run, earlier.at(-1)),
  ]);
  if (likely.status === 'rejected') throw likely.reason;
  if (briefed.status === 'fulfilled' && isKnown && briefed.value === source.commit) return likely.value;

  await likely.value?.close();
  if (briefed.status === 'rejected') throw briefed.reason;
  return openWorkspace(run, briefed.value, run.state.change);
}

/** Gives the commit to work on. */
async function brief(run: Run, previous: RunState | undefined): Promise<string> {
  const { state, site, journal } = run;
  const { spec } = state;
  const [briefing, instructions] = await Promise.all([
    spec.role === 'agent' ? site.brief(previous) : NO_BRIEFING,
    spec.role === 'reviewer' ? undefined : site.instructions(),
    checkCommandsCanRun(run),
  ]);

  const diagnosis = state.diagnosis ?? (await reproduce(run, briefing, previous));
  const commit = diagnosis?.commit ?? spec.source.commit;
  const carried = await carryForward(run, commit);
  const isNews = diagnosis && diagnosis.head !== previous?.diagnosis?.head;
  const fate = previous?.decision && FATES[previous.decision.kind];
  const context = [briefing.text, isNews && describeDiagnosis(diagnosis), fate, carried.note].filter(Boolean);
  const task = context.length > 0 ? `## Your task, from ${spec.requestedBy}\n\n${spec.task}` : spec.task;

  const saved: EventBody[] = carried.change ? [{ type: 'workspace_saved', change: carried.change }] : [];
  await journal.append(
    ...saved,
    {
      type: 'subagent_start',
      agent: spec.agent.name,
      model: spec.model.model,
      system: systemPrompt(spec, instructions),
      tools: spec.agent.tools,
      commit,
      checks: briefing.checks,
      gaps: briefing.gaps,
    },
    { type: 'message_added', kind: 'task', text: [...context, task].join('\n\n'), images: briefing.images },
  );
  return commit;
}

/** Better said now than after paying a model to find it out. */
async function checkCommandsCanRun({ state: { spec }, services, site }: Run): Promise<void> {
  if (!spec.agent.tools.includes('bash')) return;
  const problems = await Promise.all([
    services.shellProblem(),
    site.repository.missingToolchain(spec.source.commit, spec.policy.project),
  ]);
  const problem = problems.find(Boolean);
  if (problem) throw new MusterError(problem);
}

async function reproduce(run: Run, briefing: Briefing, previous?: RunState): Promise<Diagnosis | undefined> {
  const { agent, source } = run.state.spec;
  if (!agent.reproduce || !agent.tools.includes('bash') || !source.base || briefing.checks.length === 0)
    return undefined;

  let diagnosis = previous?.diagnosis;
  if (diagnosis?.head !== source.commit) {
    await run.journal.append({ type: 'phase_started', phase: 'reproducing' });
    const { checks, mergedWith: merged } = briefing;
    diagnosis = await diagnose(benchOf(run), { head: source.commit, base: source.base, merged, checks });
  }
  if (diagnosis) await run.journal.append({ type: 'failure_diagnosed', diagnosis });
  return diagnosis;
}

/** Puts earlier work on this run's commit, which may be newer than the one that it was done on. */
async function carryForward(
  { state, site }: Run,
  commit: string,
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
  const diff = clip(diffOf(startFrom), LONGEST_DROPPED_DIFF);
  return {
    note: `New commits conflict with your earlier changes in ${rebased.conflicts.join(', ')}, so none of those changes is in place. Make again what still applies:\n\n${diff}`,
  };
}
