import { MusterError } from '@muster/events';

/** A page of a repository that someone has pasted. */
export interface Link {
  host: string;
  owner: string;
  repo: string;
  pull?: number;
  comment?: { id: number; isInline: boolean };
  checkRun?: number;
}

const REPOSITORY = /^\/([\w-]+)\/([\w.-]+)(\/.*)?$/;

export function parseLink(text: string): Link {
  const pasted = text.trim().replace(/^<(.*)>$/, '$1');
  const url = URL.parse(pasted.includes('://') ? pasted : `https://${pasted}`);
  const [, owner, repo, page = ''] = REPOSITORY.exec(url?.pathname ?? '') ?? [];
  if (!url || !owner || !repo) {
    throw new MusterError(
      'That is not a GitHub address. Copy the whole one, such as https://github.com/owner/name/pull/12.',
    );
  }

  const [, kind, comment] = /^#(issuecomment-|discussion_r|r)(\d+)$/.exec(url.hash) ?? [];
  return {
    host: url.host.replace(/^www\.(?=github\.com$)/, ''),
    owner,
    repo,
    pull: numberIn(/^\/(?:pull|issues)\/(\d+)(?:\/|$)/, page),
    comment: comment ? { id: Number(comment), isInline: kind !== 'issuecomment-' } : undefined,
    checkRun: numberIn(/^\/runs\/(\d+)\/?$/, page) ?? numberIn(/[?&]check_run_id=(\d+)/, url.search),
  };
}

function numberIn(pattern: RegExp, text: string): number | undefined {
  const [, digits] = pattern.exec(text) ?? [];
  return digits === undefined ? undefined : Number(digits);
}
