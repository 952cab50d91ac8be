import {
  type Change,
  changesFiles,
  MusterError,
  objectionsIn,
  type Review,
  type RunState,
  untoldSteers,
} from '@muster/events';
import { checkedOutput, runLoop, runProgram } from '@muster/runner';
import type { Workspace } from '@muster/workspace';
import { assess } from '../gate/assess.ts';
import { begin } from './begin.ts';
import { correctionDue, endingAfter, typedReport } from './corrections.ts';
import { endEvent, reportSoFar } from '../worker/ending.ts';
import { helperOf } from '../helpers/built-in-helpers.ts';
import { earlierRuns } from '../logs.ts';
import { openWorkspace } from './open-workspace.ts';
import type { Run } from '../run.ts';
import { programOf, runtimeOf } from './runtime.ts';

/** Brief, work, prove, review, end. Stages that the log shows as done are passed over. */
export async function runAgentToEnd(run: Run): Promise<void> {
  const { journal, state } = run;
  const earlier = await earlierRuns(run.services.store, state);
  await using workspace = await (state.start
    ? openWorkspace(run, state.start.commit, state.change)
    : begin(run, earlier));
  const snapshot = (): Promise<Change | undefined> => snapshotOf(state, workspace);
  const closers: (() => Promise<void>)[] = [];
  try {
    const program = programOf(run);
    const runtime = await runtimeOf(run, {
      earlier,
      workspace,
      snapshot,
      onEnd: (close) => closers.push(close),
    });
    for (;;) {
      const report =
        (await (program ? runProgram(runtime, program) : runLoop(runtime))) || reportSoFar(state);
      const typed = checkedOutput(state.spec.agent, report);
      const correction = correctionDue(state, typed);
      if (correction) {
        await journal.append({ type: 'message_added', kind: 'notice', text: correction });
        continue;
      }
      const { conclude } = helperOf(state.spec.agent) ?? {};
      const outcome = typed && 'value' in typed ? await conclude?.(run, runtime, typed.value) : undefined;
      await updateLockfiles(run, workspace);
      const findings = await assess(run, outcome ?? report);
      const objections = objectionsToSend(state, findings.review);
      if (objections) {
        await journal.append({ type: 'message_added', kind: 'objections', text: objections });
        continue;
      }
      // A message that arrives during the proof or the review is answered, not dropped.
      const { seq } = state;
      if (untoldSteers(state).length > 0 && !state.wrapUp) continue;
      const end = await endEvent(run.services, state, state.wrapUp ?? endingAfter(typed), {
        ...findings,
        ...(outcome === undefined && typedReport(typed)),
      });
      if (await journal.appendUnlessStale(end, seq)) return;
    }
  } catch (error) {
    // A command that a stop or the clock cut short may have done part of its work.
    const change =
      run.signal.reason instanceof MusterError ? await snapshot().catch(() => undefined) : undefined;
    if (change && change.patch !== (state.change?.patch ?? ''))
      await journal.append({ type: 'workspace_saved', change });
    throw error;
  } finally {
    await Promise.allSettled(closers.map((close) => close()));
  }
}

async function snapshotOf(state: RunState, workspace: Workspace | undefined): Promise<Change | undefined> {
  const keepsChanges = changesFiles(state.spec.agent) || state.children.some(({ writes }) => writes);
  return keepsChanges ? workspace?.snapshot() : undefined;
}

/** An agent may edit a manifest and run nothing after it. The change that is proved needs its lockfile all the same. */
async function updateLockfiles(
  { state, journal, signal }: Run,
  workspace: Workspace | undefined,
): Promise<void> {
  if (!state.change || state.proof || !(await workspace?.isStale())) return;
  await workspace?.reinstall(signal);
  const change = await snapshotOf(state, workspace);
  if (change && change.patch !== state.change.patch)
    await journal.append({ type: 'workspace_saved', change });
}

function objectionsToSend(state: RunState, review: Review | undefined): string | undefined {
  const objections = objectionsIn(review);
  if (objections.length === 0) return undefined;
  const sentBefore = state.turns.some((turn) => turn.type === 'message_added' && turn.kind === 'objections');
  if (sentBefore || state.wrapUp || state.spec.agent.program || !state.change?.files.length) return undefined;
  const list = objections.map((objection) => `- ${objection}`).join('\n');
  return `A reviewer objects to your change:\n${list}\n\nFix what is right, rebut what is not, and write your whole report again.`;
}
