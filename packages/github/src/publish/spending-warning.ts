import { describeReset, type RunSpec } from '@muster/events';
import { sharedAccounts } from '@muster/lifecycle';
import type { Bot } from '../bot.ts';
import type { Thread } from '../origin.ts';
import { reply } from './reply.ts';

const WARNING_SHARE = 0.8;

/** Once for each day or month, in the thread whose run found it so. A public thread is told no sums. */
export async function warnOfSpending(bot: Bot, spec: RunSpec, thread: Thread): Promise<void> {
  const balances = await bot.engine.store.ledger().balances(sharedAccounts(spec, new Date()));
  for (const { account, committed } of balances) {
    const key = `warning/${account.id}`;
    if (committed < account.ceiling * WARNING_SHARE || (await bot.books.replies.get(key))) continue;
    const warning = `Muster has used at least ${WARNING_SHARE * 100}% of ${account.label}, and runs stop when it is reached.${describeReset(account)}`;
    bot.app.log.warn({ run: spec.id, account: account.id }, warning);
    await reply(bot, thread, key, `⚠️ @${spec.requestedBy} ${warning}`);
  }
}
