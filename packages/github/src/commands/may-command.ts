import { HOUR_MS } from '@muster/events';
import { LRUCache } from 'lru-cache';
import type { Bot } from '../bot.ts';
import type { Repo } from '../origin.ts';
import { configurationOf } from '../repository-configuration.ts';
import { meets, roleOf } from '../roles.ts';

/** A tick, a reaction or a button is checked just as a typed command is. */
export async function mayCommand(
  bot: Bot,
  repo: Repo,
  login: string,
): Promise<{ allowed: boolean; requiredRole: string }> {
  const client = bot.app.client(repo.installation);
  const [role, { settings }] = await Promise.all([
    roleOf(client, repo, login),
    configurationOf(bot.engine, bot.app, repo),
  ]);
  return { allowed: meets(role, settings.requiredRole), requiredRole: settings.requiredRole };
}

/** An outsider's reaction stays on a card, and would otherwise cost a look-up at every poll. Only a no is remembered. */
const outsiders = new LRUCache<string, true>({ max: 10_000, ttl: HOUR_MS });

export async function mayReact(bot: Bot, repo: Repo, login: string): Promise<boolean> {
  const key = `${repo.htmlUrl} ${login}`;
  if (login.endsWith('[bot]') || outsiders.has(key)) return false;
  const { allowed } = await mayCommand(bot, repo, login);
  if (!allowed) outsiders.set(key, true);
  return allowed;
}
