import { type Change, changesFiles, type RunState } from '@muster/events';
import type { AgentOutcome } from '@muster/tools';
import type { Repository, Workspace } from '@muster/workspace';
import { filesOnly } from '../agent/open-workspace.ts';
import type { Site } from '../host.ts';
import type { HeldJournal } from '../worker/journal.ts';

/** What a child did to the files that it was given. */
export async function childsOwnChange(
  repository: Repository,
  { spec: { agent, startFrom }, change }: RunState,
): Promise<Change | undefined> {
  if (!change || !changesFiles(agent) || change.patch === (startFrom?.patch ?? '')) return undefined;
  if (!startFrom) return change;
  const [before, after] = await Promise.all([repository.commit(startFrom), repository.commit(change)]);
  return repository.changeBetween(before, after);
}

/** Brings in a child's work, finished or not. Conflicts are left marked in the files. */
export async function mergeChild(
  repository: Repository,
  workspace: Workspace,
  child: RunState,
): Promise<AgentOutcome['merged']> {
  const own = await childsOwnChange(repository, child);
  if (!own || !child.change) return undefined;
  const { conflicts } = await workspace.absorb(child.change, child.spec.startFrom);
  return { change: own, conflicts };
}

/** For a parent that is ending before it could take in its children's work. Gives the files left in conflict. */
export async function rescueChildrensWork(
  site: Site,
  journal: HeldJournal,
  children: RunState[],
): Promise<string[]> {
  const { state } = journal;
  const unmerged = children.filter((child) => {
    const started = state.children.find(({ childId }) => childId === child.id);
    const call = state.calls.find(({ id }) => id === started?.callId);
    return call && !call.result && started?.writes && child.change;
  });
  if (!state.start || unmerged.length === 0) return [];

  const options = filesOnly(state.spec, state.start.commit, state.change, new AbortController().signal);
  await using workspace = await (site.checkout?.(options) ?? site.repository.checkout(options));

  const conflicts: string[] = [];
  for (const child of unmerged) {
    conflicts.push(...((await mergeChild(site.repository, workspace, child))?.conflicts ?? []));
  }
  await journal.append({ type: 'workspace_saved', change: await workspace.snapshot() });
  return [...new Set(conflicts)];
}
