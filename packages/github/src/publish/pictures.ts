import { messageOf, type PictureFile } from '@muster/events';
import type { Publication } from '../books.ts';
import type { Bot } from '../bot.ts';
import { isRefusal } from '../client.ts';
import { address, type Repo } from '../origin.ts';
import { write } from './outbox.ts';
import { upload } from './upload.ts';

/**
 * A comment can show only what a URL serves, and in a private repository only its own files are served to its readers.
 * So pictures go in a commit with no parent, under a ref that is no branch: it starts no workflow and is in no clone.
 */
export async function publishPictures(
  bot: Bot,
  repo: Repo,
  runId: string,
  files: PictureFile[],
): Promise<Publication['pictures']> {
  const [where, ref] = [address(repo), `muster/pictures/${runId}`];
  try {
    const { data: refs } = await bot.app
      .client(repo.installation)
      .rest.git.listMatchingRefs({ ...where, ref });
    const existing = refs.find((candidate) => candidate.ref === `refs/${ref}`);
    if (existing) return { commit: existing.object.sha };

    const entries: { path: string; mode: '100644'; type: 'blob'; sha: string }[] = [];
    for (const { name, base64 } of files) {
      const blob = { ...where, content: base64, encoding: 'base64' };
      const { sha } = await upload(bot, repo, blob, ({ rest }) => rest.git.createBlob(blob));
      entries.push({ path: name, mode: '100644', type: 'blob', sha });
    }
    const listing = { ...where, tree: entries };
    const tree = await upload(bot, repo, listing, ({ rest }) => rest.git.createTree(listing));
    const commit = { ...where, message: `Pictures of run ${runId}`, tree: tree.sha, parents: [] };
    const { sha } = await upload(bot, repo, commit, ({ rest }) => rest.git.createCommit(commit));
    await write(bot, repo, 'result', ({ rest }) => rest.git.createRef({ ...where, ref: `refs/${ref}`, sha }));
    return { commit: sha };
  } catch (error) {
    if (isRefusal(error)) return { problem: messageOf(error) };
    throw error;
  }
}
