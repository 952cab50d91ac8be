import { type Change, MusterError, shortSha } from '@muster/events';
import type { LocalCheckout } from '@muster/workspace';

/**
 * A patch that was made elsewhere, on one commit or the merge of two, as a change that this checkout can take.
 * The checkout has to hold those commits, or a fix would land on code that it was never meant for.
 */
export async function adopt(
  { repository, commit }: LocalCheckout,
  patch: string,
  parents: [string, ...string[]],
  pullUrl: string,
): Promise<Change> {
  const [first, second] = parents;
  for (const parent of parents) {
    if ((await repository.mergeBase(parent, commit).catch(() => undefined)) === parent) continue;
    const next =
      parent === first
        ? `Check that commit out, as with \`gh pr checkout ${pullUrl}\``
        : 'The fix is for the merge with the base branch, so merge that commit';
    throw new MusterError(
      `This checkout does not contain ${shortSha(parent)}, which the change was made on, so nothing was written. ${next}, and try again.`,
    );
  }

  const merge = second ? await repository.merge(first, second) : { merged: first };
  if ('conflicts' in merge) throw new MusterError('The commits that the change was made on no longer merge.');
  const base = merge.merged;
  return repository.changeBetween(base, await repository.commit({ base, patch, files: [] }));
}
