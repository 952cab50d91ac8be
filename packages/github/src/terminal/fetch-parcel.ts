import type { Environment } from '@muster/engine';
import { MusterError } from '@muster/events';
import { type Client, unlessMissing } from '../client.ts';
import { type Parcel, unwrapParcel } from '../parcel.ts';
import { type Link, parseLink } from './link.ts';
import { explaining, signIn } from './person.ts';

const RECEIPT_LINK = /\[receipt\]\((\S+?)\)/g;

export interface Fix {
  /** In base64, as a change holds it. */
  patch: string;
  parents: Parcel['parents'];
  pullUrl: string;
  /** The App that made it, and the run. */
  app: string;
  runId: string;
}

/**
 * Reads a fork's fix from its receipt, given the receipt's address or its comment's. A comment only points the way:
 * the receipt has to be by the App that wrote the comment, and has to name that very comment.
 */
export async function fetchFix(env: Environment, url: string): Promise<Fix> {
  const link = parseLink(url);
  if (!link.comment && !link.checkRun) {
    throw new MusterError(
      'Give the address of Muster’s comment (Copy link, in its … menu) or of its receipt.',
    );
  }
  const person = await signIn(env, link);
  const { parcel, ...maker } = await explaining(person, readReceipt(person.client, link));
  return {
    ...maker,
    patch: Buffer.from(parcel.patch, 'latin1').toString('base64'),
    parents: parcel.parents,
    pullUrl: `${person.repositoryUrl}/pull/${parcel.pull}`,
  };
}

async function readReceipt(
  client: Client,
  link: Link,
): Promise<{ parcel: Parcel; app: string; runId: string }> {
  const { owner, repo } = link;
  const given = link.comment && (await readComment(client, link, link.comment));
  const check_run_id = given ? receiptLinkedFrom(given.body) : link.checkRun;
  if (!check_run_id)
    throw new MusterError('That comment links to no receipt. Give the one with Muster’s result.');

  const check = (await unlessMissing(client.rest.checks.get({ owner, repo, check_run_id })))?.data;
  if (!check) throw new MusterError('The receipt has expired, or you may not read it. Call the agent again.');
  const parcel = unwrapParcel(check.output.text ?? '');
  if (!parcel) {
    throw new MusterError(
      'That receipt holds no fix. Only a fork’s has one, until a follow-up replaces it. For any other pull request, tick Apply.',
    );
  }

  const app = check.app?.slug ?? '';
  const { author } = given ?? (await readComment(client, link, parcel.comment));
  const isItsComment = !link.comment || link.comment.id === parcel.comment.id;
  // Whoever can push a workflow can write checks and comments as GitHub Actions.
  if (app === 'github-actions' || author !== `${app}[bot]` || !isItsComment) {
    throw new MusterError(
      'The comment and the receipt do not belong together, so nothing was written. Someone may have edited the comment. Open Muster’s receipt on the Checks tab, and give its address.',
    );
  }
  return { parcel, app, runId: check.external_id ?? '' };
}

async function readComment(
  { rest }: Client,
  { owner, repo }: Link,
  { id, isInline }: Parcel['comment'],
): Promise<{ author?: string; body: string }> {
  const request = { owner, repo, comment_id: id };
  const inline = isInline ? await unlessMissing(rest.pulls.getReviewComment(request)) : undefined;
  const { user, body = '' } = (inline ?? (await rest.issues.getComment(request))).data;
  return { author: user?.login, body };
}

/** The footer's link is the last. Only its number is used, so it cannot lead to another server or repository. */
function receiptLinkedFrom(body: string): number | undefined {
  const [, id] =
    /(?:\/runs\/|check_run_id=)(\d+)/.exec([...body.matchAll(RECEIPT_LINK)].at(-1)?.[1] ?? '') ?? [];
  return id === undefined ? undefined : Number(id);
}
