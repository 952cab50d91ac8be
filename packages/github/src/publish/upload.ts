import { hash } from 'node:crypto';
import type { Upload } from '../books.ts';
import type { Bot } from '../bot.ts';
import type { Client } from '../client.ts';
import type { Repo } from '../origin.ts';
import { write } from './outbox.ts';

/**
 * Creates a git object, unless it lately was. A commit can take more writes than a minute allows, and would
 * never be finished if each attempt began again.
 */
export async function upload(
  bot: Bot,
  repo: Repo,
  request: object,
  send: (client: Client) => Promise<{ data: Upload }>,
): Promise<Upload> {
  const key = `${repo.id}/${hash('sha256', JSON.stringify(request))}`;
  const known = await bot.books.uploads.get(key);
  if (known) return known;

  const { sha, author } = (await write(bot, repo, 'result', send)).data;
  await bot.books.uploads.set(key, { sha, author });
  return { sha, author };
}
