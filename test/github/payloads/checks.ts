import type { Annotation, Check, Repository } from '../state/model.ts';
import { appPayload, nodeId } from './accounts.ts';
import { apiUrl, webUrl } from './repositories.ts';

export function checkUrl({ repository, id, job }: Check): string {
  return `${webUrl(repository)}/${job ? `actions/runs/${job.run.id}/job` : 'runs'}/${id}`;
}

export function checkPayload(check: Check) {
  const { repository, id } = check;
  const url = `${apiUrl(repository)}/check-runs/${id}`;
  return {
    id,
    node_id: nodeId('CR', id),
    name: check.name,
    head_sha: check.sha,
    external_id: check.externalId,
    url,
    html_url: checkUrl(check),
    details_url: check.detailsUrl ?? checkUrl(check),
    status: check.status,
    conclusion: check.conclusion,
    started_at: check.startedAt,
    completed_at: check.completedAt,
    output: {
      ...check.output,
      annotations_count: check.annotations.length,
      annotations_url: `${url}/annotations`,
    },
    check_suite: { id: check.suiteId },
    app: appPayload(repository.world, check.app),
    pull_requests: pullsAt(repository, check.sha),
  };
}

export function annotationPayload({ repository, sha }: Check, annotation: Annotation) {
  const unset = { start_column: null, end_column: null, title: null, raw_details: null };
  return { ...unset, ...annotation, blob_href: `${webUrl(repository)}/blob/${sha}/${annotation.path}` };
}

/** GitHub leaves out pull requests from forks. */
export function pullsAt(repository: Repository, sha: string) {
  const repo = { id: repository.id, name: repository.name, url: apiUrl(repository) };
  return repository.threads.flatMap(({ pull, number, closedAt }) => {
    if (closedAt || pull?.head.sha !== sha || pull.head.repository !== repository) return [];
    const head = { ref: pull.head.ref, sha, repo };
    return [{ id: pull.id, number, url: `${repo.url}/pulls/${number}`, head, base: { ...pull.base, repo } }];
  });
}
