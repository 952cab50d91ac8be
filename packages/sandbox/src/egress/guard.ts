import { MusterError } from '@muster/events';
import ipaddr from 'ipaddr.js';

export interface Destination {
  /** Lower case, and without brackets round an IPv6 address. */
  host: string;
  port: number;
}

/** Entries are `host`, for any port, or `host:port`. */
export interface EgressPolicy {
  /** The hosts that may be on a private address. */
  privateHosts: string[];
  /** Absent means any host. */
  onlyHosts?: string[];
}

export type Resolve = (host: string) => Promise<string[]>;

export function destinationOf(url: URL): Destination {
  const port = Number(url.port || (url.protocol === 'https:' ? 443 : 80));
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port };
}

export function authorityOf({ host, port }: Destination): string {
  return `${bracketed(host)}:${port}`;
}

/** The addresses to connect to. They are never looked up again, so a second answer cannot differ from this. */
export async function admit(
  destination: Destination,
  policy: EgressPolicy,
  resolve: Resolve,
): Promise<string[]> {
  const authority = authorityOf(destination);
  const names = [authority, bracketed(destination.host)];
  const isIn = (list: string[]): boolean => list.some((entry) => names.includes(entry.toLowerCase()));

  // Before the look-up, which would itself carry a name out.
  if (policy.onlyHosts && !isIn(policy.onlyHosts)) {
    throw new MusterError(
      `${authority} was refused: only the hosts that the first install used are allowed.`,
    );
  }
  const addresses = await resolve(destination.host);
  if (!isIn(policy.privateHosts) && !addresses.every(isPublic)) {
    throw new MusterError(
      `${authority} was refused: it has a private address that the operator has not named.`,
    );
  }
  return addresses;
}

export function isPublic(address: string): boolean {
  const parsed = ipaddr.process(address);
  const isAllocated = parsed.kind() === 'ipv4' || parsed.match(ipaddr.parseCIDR('2000::/3'));
  return isAllocated && parsed.range() === 'unicast';
}

function bracketed(host: string): string {
  return host.includes(':') ? `[${host}]` : host;
}
