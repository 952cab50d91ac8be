import { MusterError, shortSha, type Source } from '@muster/events';
import { tipOf } from '../git.ts';
import { address, type Origin, repositoryKey } from '../origin.ts';
import type { Request } from './request.ts';

type Pinnable = Pick<Request, 'client' | 'thread' | 'topic' | 'message' | 'configuration'>;

/** Fixes the text and the commits that a run is about, so that nothing pushed or edited later can slip in. */
export async function pin({
  client,
  thread,
  topic,
  message,
  configuration,
}: Pinnable): Promise<{ source: Source; origin: Origin }> {
  const { repo, number } = thread;
  const place = { repository: repositoryKey(repo), installation: String(repo.installation) };
  const origin: Origin = { thread, topic, message, configCommit: configuration.commit };
  if (!topic.isPull) return { source: { ...place, commit: configuration.commit }, origin };

  const { head, base } = (await client.rest.pulls.get({ ...address(repo), pull_number: number })).data;
  // A fork that has been deleted comes as null, whatever the types say.
  const headRepo: typeof head.repo | null = head.repo;
  const isFork = headRepo?.id !== repo.id;
  if (isFork && headRepo?.pushed_at && Date.parse(headRepo.pushed_at) > Date.parse(message.writtenAt)) {
    throw new MusterError(
      `The fork was pushed to after you wrote this, and its head is now ${shortSha(head.sha)}. Look at that commit, then give the command again to confirm.`,
    );
  }

  const baseTip =
    base.ref === repo.defaultBranch ? configuration.commit : await tipOf(client, repo, base.ref);
  return {
    source: { ...place, commit: head.sha, base: baseTip, ...(isFork && { fork: `pull-${number}` }) },
    origin: { ...origin, pull: { headBranch: head.ref, baseBranch: base.ref } },
  };
}
