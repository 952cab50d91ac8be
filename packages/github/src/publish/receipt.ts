import { hash } from 'node:crypto';
import type { RunTree } from '@muster/events';
import type { Publication } from '../books.ts';
import type { Bot } from '../bot.ts';
import { unlessRefused } from '../client.ts';
import { address, type Repo } from '../origin.ts';
import { receiptCheck } from '../views/receipt.ts';
import type { Scene } from '../views/scene.ts';
import { writeInTurn } from './outbox.ts';
import { updatePublication } from './publication.ts';

/**
 * The check is made only when the run has ended, so none is ever left open.
 * One that GitHub refuses does not hold up the comment, and is tried again with the next edit.
 */
export async function ensureReceipt(bot: Bot, tree: RunTree, scene: Scene): Promise<Publication['receipt']> {
  const { id: runId, spec } = tree.state;
  const { repo } = scene.origin.thread;
  const known = scene.publication.receipt;
  const { annotations, ...check } = receiptCheck(tree, scene);
  const checkHash = hash('sha256', JSON.stringify(check));
  if (known?.hash === checkHash) return known;

  const commit = (!scene.origin.pull && scene.publication.branch?.commit) || spec.source.commit;
  const request = { ...address(repo), ...check, status: 'completed' } as const;
  // A force-push can take the run's commit away. The default branch's is then the other one that it read.
  for (const head_sha of new Set([commit, scene.origin.configCommit])) {
    const id = known?.id ?? (known ? await findReceipt(bot, repo, head_sha, check.name, runId) : undefined);
    const subject = `receipt/${runId}/${id ?? 'new'}`;
    const reply = await unlessRefused(
      writeInTurn(bot, { repo, priority: 'result', subject }, async ({ rest: { checks } }) => {
        // Annotations are sent once: an update would add to them.
        if (id) return checks.update({ ...request, check_run_id: id });
        await updatePublication(bot, runId, { receipt: {} });
        const output = { ...check.output, annotations: head_sha === commit ? annotations : [] };
        return checks.create({ ...request, head_sha, external_id: runId, output });
      }),
    );
    if (reply) {
      const receipt = { id: reply.data.id, url: reply.data.html_url ?? undefined, hash: checkHash };
      await updatePublication(bot, runId, { receipt });
      return receipt;
    }
    if (id) break;
  }
  return known;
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
