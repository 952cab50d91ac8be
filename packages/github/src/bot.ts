import type { Engine } from '@muster/engine';
import type { Host, Lifecycle } from '@muster/lifecycle';
import type { Books } from './books.ts';
import type { Access, Client } from './client.ts';

export interface App extends Access {
  slug: string;
  /** The login of the account that owns the App. */
  owner?: string;
  /** Set when the operator has said where people reach the server. */
  dashboardUrl?: string;
  /** For calls about the App, as opposed to one of its installations. */
  itself: Client;
  /** Webhooks come through a relay, which tells GitHub that each one arrived. */
  isRelayed: boolean;
  log: Record<'info' | 'warn' | 'error', (fields: object, message: string) => void>;
}

/** All that the GitHub side works with. */
export interface Bot {
  app: App;
  engine: Engine;
  host: Host;
  lifecycle: Lifecycle;
  books: Books;
}

export function loginOf(app: App): string {
  return `${app.slug}[bot]`;
}
