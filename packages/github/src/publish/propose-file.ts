import { hash } from 'node:crypto';
import { formatDuration, MusterError } from '@muster/events';
import type { Bot } from '../bot.ts';
import { isRefusal } from '../client.ts';
import { findTip, tipOf } from '../git.ts';
import { Later } from '../jobs.ts';
import { address, type Repo } from '../origin.ts';
import { code } from '../views/markup.ts';
import { write } from './outbox.ts';

export interface FileProposal {
  path: string;
  /** Absent deletes the file. */
  text?: string;
  title: string;
  by: string;
  /** The commit that the file was read from. Default: the tip of the default branch. */
  base?: string;
}

interface PullRequest {
  number: number;
  url: string;
}

/** Opens a pull request that changes one file, while a person waits. The same proposal again finds the same one. */
export async function proposeFile(bot: Bot, repo: Repo, proposal: FileProposal): Promise<PullRequest> {
  try {
    return await ensurePullRequest(bot, repo, proposal);
  } catch (error) {
    if (error instanceof Later)
      throw new MusterError(
        `GitHub is taking no more writes for now. Save again in ${formatDuration(error.delayMs + 1000)}.`,
      );
    throw isRefusal(error) ? new MusterError(`GitHub refused: ${error.message}`) : error;
  }
}

async function ensurePullRequest(bot: Bot, repo: Repo, proposal: FileProposal): Promise<PullRequest> {
  const { path, text, title, by } = proposal;
  const client = bot.app.client(repo.installation);
  const base = proposal.base ?? (await tipOf(client, repo, repo.defaultBranch));
  const head = `muster/dashboard/${hash('sha256', JSON.stringify([base, path, text, by])).slice(0, 10)}`;

  if (!(await findTip(client, repo, head))) {
    const sha = await commitOn(bot, repo, base, proposal);
    await write(bot, repo, 'result', ({ rest }) =>
      rest.git.createRef({ ...address(repo), ref: `refs/heads/${head}`, sha }),
    );
  }
  const open = await client.rest.pulls.list({
    ...address(repo),
    head: `${repo.owner}:${head}`,
    state: 'open',
  });
  const body = `@${by} asked for this change to ${code(path)} from Muster’s dashboard. It takes effect once it is merged.`;
  const { number, html_url } =
    open.data[0] ??
    (await write(bot, repo, 'result', async ({ rest }) => {
      return (await rest.pulls.create({ ...address(repo), head, base: repo.defaultBranch, title, body }))
        .data;
    }));
  return { number, url: html_url };
}

async function commitOn(
  bot: Bot,
  repo: Repo,
  base: string,
  { path, text, title, by }: FileProposal,
): Promise<string> {
  const parent = await bot.app
    .client(repo.installation)
    .rest.git.getCommit({ ...address(repo), commit_sha: base });
  const entry = {
    path,
    mode: '100644',
    type: 'blob',
    ...(text === undefined ? { sha: null } : { content: text }),
  } as const;
  const tree = await write(bot, repo, 'result', ({ rest }) =>
    rest.git.createTree({ ...address(repo), base_tree: parent.data.tree.sha, tree: [entry] }),
  );
  const message = `${title}\n\nRequested-by: ${by}`;
  const commit = await write(bot, repo, 'result', ({ rest }) =>
    rest.git.createCommit({ ...address(repo), message, tree: tree.data.sha, parents: [base] }),
  );
  return commit.data.sha;
}
