import type { RunState } from '@muster/events';
import type { Origin } from '../origin.ts';
import { code } from './markup.ts';
import { targetsPullRequest } from './scene.ts';

/** The bot whose branch Apply would commit to, unless that is Muster. */
export function otherBotOf(state: RunState, origin: Origin): string | undefined {
  const { author } = origin.topic;
  const isOurs = origin.pull?.headBranch.startsWith('muster/');
  return targetsPullRequest(state, origin) && author.endsWith('[bot]') && !isOurs ? author : undefined;
}

export function otherBotWarning(state: RunState, origin: Origin): string | undefined {
  const bot = otherBotOf(state, origin);
  return (
    bot &&
    `⚠️ **This branch belongs to ${code(bot)}.** Once someone else commits to it, a bot may stop updating it, or overwrite the commit when it next rebases. Apply when you are about to merge.`
  );
}
