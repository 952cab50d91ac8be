import type { Incoming, Reply } from '../github/api/route.ts';
import { listen } from '../github/listen.ts';

/** Passes a request on and gives its reply. Nothing, when the other side hung up. */
export type Forward = () => Promise<Reply | undefined>;

const HOP_HEADERS = new Set(['host', 'connection', 'keep-alive', 'content-length', 'transfer-encoding']);

/** A proxy on loopback, from which a test sees a request before and after it takes effect. */
export function openTap(
  target: () => string | undefined,
  handle: (request: Incoming, forward: Forward) => Promise<Reply | undefined>,
  onCrash: (error: unknown) => void,
) {
  return listen((request) => handle(request, () => send(target(), request).catch(() => undefined)), onCrash);
}

async function send(origin: string | undefined, { method, url, headers, content }: Incoming): Promise<Reply> {
  const response = await fetch(`${origin}${url.pathname}${url.search}`, {
    method,
    headers: endToEnd(Object.entries(headers)),
    body: content.length > 0 ? new Uint8Array(content) : undefined,
    redirect: 'manual',
  });
  const bytes = Buffer.from(await response.arrayBuffer());
  const replyHeaders = endToEnd([...response.headers]);
  // Octokit chooses its credential by a page's address, so the next page has to come through here too.
  replyHeaders.link &&= replyHeaders.link.replaceAll(`<${origin}`, `<${url.origin}`);
  return { status: response.status, headers: replyHeaders, bytes };
}

function endToEnd(headers: [string, unknown][]) {
  const kept = headers.filter(([name]) => !HOP_HEADERS.has(name));
  return Object.fromEntries(kept.map(([name, value]) => [name, String(value)]));
}
