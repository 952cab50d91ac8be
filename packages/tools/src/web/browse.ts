import { MusterError } from '@muster/events';
import { Denied, type ToolContext } from '@muster/runner';
import { authorityOf, destinationOf, openEgressProxy } from '@muster/sandbox';
import type { Workbench } from '../workbench.ts';
import { type Order, renderApart, type Rendering } from './chromium.ts';

/** A redirect, the scripts that its page names, and the data that they fetch. */
const MOST_LOADS = 4;
const FOR_TEXT = ['Document', 'Script', 'XHR', 'Fetch'];
/** Nobody is asked about the host of a beacon, or of a picture that would not be looked at. */
const WORTH_ASKING = { html: FOR_TEXT, picture: [...FOR_TEXT, 'Stylesheet', 'Image', 'Font'] };

/**
 * Loads a page from the web. The proxy lets through only hosts that have been cleared, so the first load shows
 * which others the page wants. Those are cleared in turn, and it is loaded again.
 */
export async function browse(
  { sandbox, settings: { web } }: Workbench,
  order: Order,
  context: ToolContext,
): Promise<Rendering & { refusals: string[] }> {
  const cleared = new Set<string>();
  const refused = new Map<string, string>();

  /** Whether any new host was cleared. The proxy cannot see paths, so one refused address closes its host. */
  async function clear(urls: URL[]): Promise<boolean> {
    const fresh = urls.filter((url) => !cleared.has(hostOf(url)) && !refused.has(hostOf(url)));
    for (const [url, reason] of await context.refusalsOf(fresh)) refused.set(hostOf(url), reason);
    const allowed = fresh.map(hostOf).filter((host) => !refused.has(host));
    for (const host of allowed) cleared.add(host);
    return allowed.length > 0;
  }

  if (!(await clear([new URL(order.url)]))) throw new Denied([...refused.values()].join(' '));
  for (let loads = 1; ; loads++) {
    const onlyHosts = [...cleared];
    await using proxy = await openEgressProxy({ privateHosts: web.privateHosts, onlyHosts, credentials: [] });
    const page = await renderApart(sandbox, proxy.socket, order, context.signal);
    const wanted = page.requests.filter(({ type }) => WORTH_ASKING[order.wants].includes(type));
    if (loads < MOST_LOADS && (await clear(wanted.map(({ url }) => new URL(url))))) continue;

    const unreached = [...proxy.problems].filter((problem) =>
      onlyHosts.some((host) => problem.includes(host)),
    );
    const refusals = [...new Set([...refused.values(), ...unreached])];
    const arrival = page.requests.findLast(({ url }) => url === page.url.replace(/#.*/, ''));
    if (page.failure || !arrival || !proxy.hosts.has(hostOf(new URL(arrival.url)))) {
      throw new MusterError(`${order.url} did not load. ${refusals.join(' ') || (page.failure ?? '')}`);
    }
    // A redirect within a cleared host may still lead to an address that a rule denies.
    const [denial] = (await context.refusalsOf([new URL(page.url)])).values();
    if (denial) throw new Denied(denial);
    if ((arrival.status ?? 0) >= 400) throw new MusterError(`${page.url} answered ${arrival.status}.`);
    return { ...page, refusals };
  }
}

function hostOf(url: URL): string {
  return authorityOf(destinationOf(url));
}
