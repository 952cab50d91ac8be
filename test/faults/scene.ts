import type { TestContext } from 'vitest';
import { type ClusterOptions, openCluster } from './cluster.ts';
import { TILL } from './till.ts';

/** A cluster with one issue and no reviews, for a test of a single case. */
export async function openScene(context: TestContext, options: ClusterOptions) {
  const cluster = await openCluster(context, {
    ...options,
    operator: `review: false\n${options.operator ?? ''}`,
  });
  const repository = cluster.github.createRepository({ files: TILL });
  const issue = repository.openIssue();
  const run = async () => (await cluster.trees())[0]?.state;
  return {
    ...cluster,
    repository,
    issue,
    /** The latest run that a person started. */
    run,
    result: () => cluster.said(issue, '[receipt]'),
    modelCalls: (count: number) => cluster.until(() => cluster.model.requests.length >= count),
    commandsStarted: (count: number) =>
      cluster.until(async () => {
        const started = (await run())?.calls.filter(
          ({ request, target }) => request.toolName === 'bash' && target,
        );
        return started?.length === count;
      }),
  };
}
