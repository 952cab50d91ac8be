import { hash } from 'node:crypto';
import type { RunTree } from '@muster/events';
import type { Publication } from '../books.ts';
import type { Bot } from '../bot.ts';
import { unlessRefused } from '../client.ts';
import { address, type Repo } from '../origin.ts';
import { receiptCheck } from '../views/receipt.ts';
import type { Scene } from '../views/scene.ts';
import { write } from './outbox.ts';
import { updatePublication } from './publication.ts';

/**
 * The check is made only when the run has ended, so none is ever left open.
 * One that GitHub refuses does not hold up the comment.
 */
export async function ensureReceipt(bot: Bot, tree: RunTree, scene: Scene): Promise<Publication['receipt']> {
  const { id: runId, spec } = tree.state;
  const { repo } = scene.origin.thread;
  const known = scene.publication.receipt;
  const { annotations, ...check } = receiptCheck(tree, scene);
  const checkHash = hash('sha256', JSON.stringify(check));
  if (known?.hash === checkHash) return known;

  const commit = (!scene.origin.pull && scene.publication.branch?.commit) || spec.source.commit;
  const id = known?.id ?? (known ? await findReceipt(bot, repo, commit, check.name, runId) : undefined);
  const request = { ...address(repo), ...check, status: 'completed' } as const;
  const reply = await unlessRefused(
    write(bot, repo, 'result', async ({ rest: { checks } }) => {
      // Annotations are sent once: an update would add to them.
      if (id) return checks.update({ ...request, check_run_id: id });
      await updatePublication(bot, runId, { receipt: {} });
      return checks.create({
        ...request,
        head_sha: commit,
        external_id: runId,
        output: { ...check.output, annotations },
      });
    }),
  );

  const receipt = { id: reply?.data.id ?? id, url: reply?.data.html_url ?? known?.url, hash: checkHash };
  await updatePublication(bot, runId, { receipt });
  return receipt;
}

async function findReceipt(
  bot: Bot,
  repo: Repo,
  ref: string,
  name: string,
  runId: string,
): Promise<number | undefined> {
  const client = bot.app.client(repo.installation);
  const request = { ...address(repo), ref, check_name: name, filter: 'all', per_page: 100 } as const;
  const checks = await unlessRefused(client.paginate(client.rest.checks.listForRef, request));
  return checks?.find((check) => check.external_id === runId && check.app?.slug === bot.app.slug)?.id;
}
