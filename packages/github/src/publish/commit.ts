import { isUtf8 } from 'node:buffer';
import { type Change, MusterError } from '@muster/events';
import type { Repository, TreeEdit } from '@muster/workspace';
import type { Upload } from '../books.ts';
import type { Bot } from '../bot.ts';
import { address, type Repo } from '../origin.ts';
import { upload } from './upload.ts';
import type { Wording } from './wording.ts';

export interface WantedCommit extends Wording {
  change: Change;
  /** On GitHub already. Two, when the change was made on their merge. */
  parents: [string, ...string[]];
}

/** Makes the commit through the API, which has GitHub sign it, and checks that its tree is the one that was proved. */
export async function createCommit(
  bot: Bot,
  repo: Repo,
  repository: Repository,
  { change, parents, message, trailers, signOffAsAuthor }: WantedCommit,
): Promise<string> {
  const { baseTree, tree, edits } = await simplestEdits(repository, parents, change);
  for (const { content } of edits.filter((edit) => !isInline(edit))) {
    if (!content) continue;
    const blob = { ...address(repo), content: content.toString('base64'), encoding: 'base64' };
    await upload(bot, repo, blob, ({ rest }) => rest.git.createBlob(blob));
  }

  const entries = edits.map((edit) => {
    const { path, mode, sha, content } = edit;
    const type = mode === '160000' ? ('commit' as const) : ('blob' as const);
    return isInline(edit) ? { path, mode, type, content: content?.toString() } : { path, mode, type, sha };
  });
  const wanted = { ...address(repo), base_tree: baseTree, tree: entries };
  // A fix can undo all that one side of a merge brought, and GitHub refuses a tree of no edits.
  const created =
    edits.length > 0
      ? await upload(bot, repo, wanted, ({ rest }) => rest.git.createTree(wanted))
      : { sha: baseTree };
  if (created.sha !== tree) throw new MusterError('GitHub built other files than the ones that were tested.');

  const commitWith = (lines: string[]): Promise<Upload> => {
    const request = { ...address(repo), message: `${message}\n\n${lines.join('\n')}`, tree, parents };
    return upload(bot, repo, request, ({ rest }) => rest.git.createCommit(request));
  };
  const { sha, author } = await commitWith(trailers);
  if (!signOffAsAuthor || !author) return sha;
  // A sign-off has to match the author. Naming one would cost the signature, so GitHub's choice is read back.
  return (await commitWith([...trailers, `Signed-off-by: ${author.name} <${author.email}>`])).sha;
}

/**
 * A merge's tree can be built on either parent's. GitHub refuses an edit that names a workflow, even one that only
 * brings in the base's, and a long-lived branch is far fewer edits from its base than its base is from it.
 */
async function simplestEdits(
  repository: Repository,
  parents: string[],
  change: Change,
): ReturnType<Repository['treeEdits']> {
  const commit = await repository.commit(change);
  const ways = await Promise.all(parents.map((parent) => repository.treeEdits(parent, commit)));
  const cost = (edits: TreeEdit[]): number =>
    edits.some(({ path }) => path.startsWith('.github/workflows/')) ? Infinity : edits.length;
  return ways.reduce((best, other) => (cost(other.edits) < cost(best.edits) ? other : best));
}

/** Text travels inside the tree, which saves a write for each file. */
function isInline({ content }: TreeEdit): boolean {
  return content !== undefined && content.length > 0 && isUtf8(content) && !content.includes(0);
}
