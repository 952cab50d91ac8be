import type { Publication } from '../books.ts';
import type { Bot } from '../bot.ts';

export function updatePublication({ books }: Bot, runId: string, changes: Publication): Promise<Publication> {
  return books.publications.update(runId, (known) => ({ ...known, ...changes }));
}
