import type { Change, Roster, RunState } from '@muster/events';
import { ancestorsOf, type Standing } from '@muster/team-planner';
import type { Merged, Repository } from '@muster/workspace';
import type { Run } from '../run.ts';
import { resolveConflict, type Sides } from './resolve-conflict.ts';

interface Request {
  roster: Roster;
  standings: Standing[];
  /** Finished roles in the roster's order, with all that they come after. */
  roles: string[];
  /** Whether a conflict goes to an agent. Otherwise the later side is passed over. */
  resolves: boolean;
  /** The role that would start from the result. */
  neededBy?: string;
}

/**
 * The work of several specialists as one change. Each one's files already hold its predecessors' work, so
 * only the last of each line are merged, and the work that two lines share is the base of their merge.
 */
export async function combine(run: Run, request: Request): Promise<{ change: Change; isWhole: boolean }> {
  const { roster, standings, roles, resolves, neededBy } = request;
  const inherited = new Set(roles.flatMap((role) => ancestorsOf(roster, role)));
  const lastOfLines = standings.flatMap(({ specialist: { name }, run: attempt }) =>
    attempt && roles.includes(name) && !inherited.has(name) ? [attempt.state] : [],
  );

  let change: Change = { base: run.state.spec.source.commit, patch: '', files: [] };
  const merged: RunState[] = [];
  for (const next of lastOfLines) {
    const included = new Set(merged.flatMap(({ spec }) => ancestorsOf(roster, spec.agent.name)));
    const shared = ancestorsOf(roster, next.spec.agent.name).filter((role) => included.has(role));
    const { change: since } = await combine(run, { ...request, roles: shared });
    const sides = { since, ours: change, theirs: next.change ?? since };

    const outcome = await merge(run.site.repository, sides);
    let result = 'merged' in outcome ? outcome.merged : undefined;
    if ('conflicts' in outcome && resolves)
      result = await resolveConflict(run, { sides, paths: outcome.conflicts, merged, next, neededBy });
    if (!result) continue;
    change = result;
    merged.push(next);
  }
  return { change, isWhole: merged.length === lastOfLines.length };
}

async function merge(repository: Repository, { since, ours, theirs }: Sides): Promise<Merged<Change>> {
  if (theirs.patch === since.patch) return { merged: ours };
  if (ours.patch === since.patch) return { merged: theirs };

  const commitOf = async (change: Change): Promise<string> =>
    change.files.length > 0 ? repository.commit(change) : change.base;
  const [from, onto, to] = await Promise.all([commitOf(since), commitOf(ours), commitOf(theirs)]);
  const rebased = await repository.rebase(await repository.changeBetween(from, to), onto);
  if ('conflicts' in rebased) return rebased;
  return { merged: await repository.changeBetween(ours.base, await commitOf(rebased.merged)) };
}
