import { MIMEType } from 'node:util';
import { messageOf, MusterError } from '@muster/events';
import { Denied, type ToolContext } from '@muster/runner';
import { guardedGet } from '@muster/sandbox';
import { webAddress } from './address.ts';

const MOST_REDIRECTS = 10;
const MOST_BYTES = 4 * 1024 * 1024;
const TIMEOUT_MS = 30_000;
const HEADERS = {
  'user-agent': 'Muster',
  accept: 'text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5',
};

export interface Download {
  url: URL;
  isHtml: boolean;
  text: string;
}

/** Follows redirects one by one, so that each meets the rules and the address guard. */
export async function download(first: URL, privateHosts: string[], context: ToolContext): Promise<Download> {
  let url = first;
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    const [refusal] = (await context.refusalsOf([url])).values();
    if (refusal) throw new Denied(url === first ? refusal : `It redirects to ${url.href}. ${refusal}`);

    const signal = AbortSignal.any([context.signal, AbortSignal.timeout(TIMEOUT_MS)]);
    const request = { privateHosts, headers: HEADERS, maxBytes: MOST_BYTES, signal };
    const { status, headers, body } = await guardedGet(url, request).catch((error: unknown) => {
      throw error instanceof MusterError ? error : unreachable(url, error);
    });
    const location = headers.get('location');
    if (status >= 300 && status < 400 && location) url = webAddress(location, url);
    else if (status >= 300) throw new MusterError(`${url.href} answered ${status}.`);
    else return decoded(url, headers.get('content-type') || 'text/html', body);
  }
  throw new MusterError(`${first.href} redirects more than ${MOST_REDIRECTS} times.`);
}

function unreachable(url: URL, error: unknown): MusterError {
  const cause = error instanceof Error && error.cause ? error.cause : error;
  return new MusterError(`${url.href} could not be fetched: ${messageOf(cause)}`);
}

function decoded(url: URL, contentType: string, body: Buffer): Download {
  if (!/^text\/|[/+](json|xml|javascript|yaml)\b/i.test(contentType)) {
    throw new MusterError(
      `${url.href} is ${contentType}, not text. Look for the same content as a web page.`,
    );
  }
  try {
    const { subtype, params } = new MIMEType(contentType);
    const text = new TextDecoder(params.get('charset') ?? 'utf-8').decode(body);
    return { url, isHtml: subtype.includes('html'), text };
  } catch {
    throw new MusterError(`${url.href} has the unknown type ${contentType}. Try browser_read.`);
  }
}
