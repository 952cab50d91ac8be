import { messageOf, type PictureFile } from '@muster/events';
import type { Publication } from '../books.ts';
import type { Bot } from '../bot.ts';
import { isRefusal } from '../client.ts';
import { address, type Repo } from '../origin.ts';
import { write } from './outbox.ts';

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
      const blob = await write(bot, repo, 'result', ({ rest }) =>
        rest.git.createBlob({ ...where, content: base64, encoding: 'base64' }),
      );
      entries.push({ path: name, mode: '100644', type: 'blob', sha: blob.data.sha });
    }
    const tree = await write(bot, repo, 'result', ({ rest }) =>
      rest.git.createTree({ ...where, tree: entries }),
    );
    const commit = await write(bot, repo, 'result', ({ rest }) =>
      rest.git.createCommit({
        ...where,
        message: `Pictures of run ${runId}`,
        tree: tree.data.sha,
        parents: [],
      }),
    );
    await write(bot, repo, 'result', ({ rest }) =>
      rest.git.createRef({ ...where, ref: `refs/${ref}`, sha: commit.data.sha }),
    );
    return { commit: commit.data.sha };
  } catch (error) {
    if (isRefusal(error)) return { problem: messageOf(error) };
    throw error;
  }
}
