import { messageOf, MusterError } from '@muster/events';
import type { SiteOptions } from '../server-options.ts';
import type { Form } from './layout.ts';
import type { Address } from './progress.ts';

const PATIENCE_MS = 20_000;

/** Whose App it will be, and how GitHub will reach it. A relay is contacted only when it was chosen. */
export async function readAddress(form: Form, site: SiteOptions, browserOrigin: string): Promise<Address> {
  const organisation = organisationIn(form.organisation ?? '');
  if (site.WEBHOOK_PROXY_URL || form.route === 'relay') {
    const relayUrl = site.WEBHOOK_PROXY_URL ?? (await openChannel(originIn(form.relay ?? '')));
    return { organisation, relayUrl, publicUrl: site.PUBLIC_URL ?? browserOrigin };
  }
  if (form.route !== 'direct') throw new MusterError('Choose how GitHub will reach this server.');

  const publicUrl = site.PUBLIC_URL ?? originIn(form.address ?? '');
  if (isLoopback(publicUrl))
    throw new MusterError(`GitHub cannot reach ${publicUrl}. Give a public address, or choose the relay.`);
  return { organisation, publicUrl };
}

export function webhookUrlOf({ relayUrl, publicUrl }: Address, site: SiteOptions): string {
  return relayUrl ?? `${publicUrl}${site.WEBHOOK_PATH}`;
}

export function isLoopback(origin: string): boolean {
  return /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(new URL(origin).hostname);
}

/** People also write `@acme`, or paste its page's address. */
function organisationIn(text: string): string {
  const login = text.replace(/^(?:@|(?:https?:\/\/)?[^/]+\/(?:orgs\/)?(?=.))/, '').replace(/\/$/, '');
  if (/^[\w-]{0,39}$/.test(login)) return login;
  throw new MusterError(`“${text}” is not an organisation’s login. Write it as in its address on GitHub.`);
}

function originIn(text: string): string {
  const url = URL.parse(text.includes('://') ? text : `https://${text}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`)
    throw new MusterError('Write the address with no path or password, like https://muster.example.com.');
  return url.origin;
}

async function openChannel(server: string): Promise<string> {
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const reply = await fetch(`${server}/new`, { method: 'HEAD', redirect: 'manual', signal });
    const channel = reply.headers.get('location');
    if (!channel) throw new Error(`it answered ${reply.status}`);
    return new URL(channel, server).href;
  } catch (error) {
    throw new MusterError(
      `${server} did not open a channel: ${messageOf(error)}. Try again, or name another smee server.`,
    );
  }
}
