import type { Engine } from '@muster/engine';
import type { Host, Lifecycle } from '@muster/lifecycle';
import type { Books } from './books.ts';
import type { Access } from './client.ts';

export interface App extends Access {
  slug: string;
  log: { warn(fields: object, message: string): void };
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
