import type { Client } from './client.ts';
import { address, type Thread } from './origin.ts';

/** Well under the hundred requests that GitHub takes at once from an installation. */
const PAGES_AT_ONCE = 8;

type Page = Awaited<ReturnType<Client['rest']['issues']['listComments']>>;

/** Oldest first. The first page says how many there are, so a long thread costs two round trips and not one a page. */
export async function commentsOn(
  client: Client,
  { repo, number }: Thread,
  since?: string,
): Promise<Page['data']> {
  const request = { ...address(repo), issue_number: number, per_page: 100, since };
  const get = (page?: number): Promise<Page> => client.rest.issues.listComments({ ...request, page });

  const pages = [await get()];
  for (let left = pagesLeft(pages); left > 0; left = pagesLeft(pages)) {
    const next = Array.from(
      { length: Math.min(left, PAGES_AT_ONCE) },
      (_, index) => pages.length + index + 1,
    );
    pages.push(...(await Promise.all(next.map(get))));
  }
  return pages.flatMap(({ data }) => data);
}

function pagesLeft(pages: Page[]): number {
  const link = pages.at(-1)?.headers.link ?? '';
  if (!link.includes('rel="next"')) return 0;
  const last = /[?&]page=(\d+)[^>]*>; rel="last"/.exec(link)?.[1];
  return last ? Number(last) - pages.length : 1;
}
