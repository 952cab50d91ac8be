import { type Exhibit, filesOfGallery, messageOf, type PictureFile } from '@muster/events';
import type { Publication } from '../books.ts';
import type { Bot } from '../bot.ts';
import { isFinal, unlessRefused } from '../client.ts';
import { address, type Repo } from '../origin.ts';
import { write, writeInTurn } from './outbox.ts';
import { upload } from './upload.ts';

/** Each picture costs a write to GitHub. */
const MOST_EXHIBITS = 8;

/** A refusal is a result too: the comment then says why it has no pictures. */
export async function publishPictures(
  bot: Bot,
  repo: Repo,
  runId: string,
  gallery: Exhibit[],
): Promise<Publication['pictures']> {
  const shown = gallery.slice(-MOST_EXHIBITS);
  try {
    return {
      commit: await ensureCommit(bot, repo, runId, filesOfGallery(shown)),
      exhibits: shown.map(({ subject, before, latest }) => ({
        subject,
        before: before?.name,
        latest: latest.name,
      })),
      omitted: gallery.length - shown.length,
    };
  } catch (error) {
    if (isFinal(error)) return { problem: messageOf(error) };
    throw error;
  }
}

export async function deletePictures(bot: Bot, repo: Repo, runId: string): Promise<void> {
  await unlessRefused(
    write(bot, repo, 'progress', ({ rest }) => rest.git.deleteRef({ ...address(repo), ref: refOf(runId) })),
  );
}

function refOf(runId: string): string {
  return `muster/pictures/${runId}`;
}

/**
 * A comment can show only what a URL serves, and only a repository's own files are served to its readers alone.
 * So pictures go in a commit with no parent, under a ref that is no branch: it starts no workflow and is in no clone.
 */
async function ensureCommit(bot: Bot, repo: Repo, runId: string, files: PictureFile[]): Promise<string> {
  const [where, ref] = [address(repo), refOf(runId)];
  const { data: refs } = await bot.app.client(repo.installation).rest.git.listMatchingRefs({ ...where, ref });
  const existing = refs.find((candidate) => candidate.ref === `refs/${ref}`);
  if (existing) return existing.object.sha;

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
  await writeInTurn(bot, { repo, priority: 'result', subject: ref }, ({ rest }) =>
    rest.git.createRef({ ...where, ref: `refs/${ref}`, sha }),
  );
  return sha;
}
