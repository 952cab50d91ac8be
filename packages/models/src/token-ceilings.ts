import type { Balance } from '@muster/budget';
import type { Account, TokenCeilings } from '@muster/events';
import type { Meter } from './models.ts';

/** A ceiling on tokens. The ledger keeps it as it keeps money: reserved before a call, and settled after. */
export interface TokenAccount extends Account {
  counts: keyof TokenCeilings;
  /** Left unreserved, for the report. */
  holdBack: number;
}

export interface Tokens {
  input: number;
  output: number;
}

/** The ceiling that allows the shortest reply to this input, and that reply's length. */
export async function scarcestTokens(
  { ledger, tokenAccounts = [] }: Meter,
  input: number,
): Promise<{ account: TokenAccount; balance?: Balance; room: number; output: number } | undefined> {
  const balances = await ledger.balances(tokenAccounts);
  const rooms = tokenAccounts.map((account, index) => {
    const balance = balances[index];
    const room = Math.max(0, (balance?.available ?? 0) - account.holdBack);
    const left = room - countedBy(account, { input, output: 0 });
    return { account, balance, room, output: account.counts === 'input' && left >= 0 ? Infinity : left };
  });
  return rooms.toSorted((first, second) => first.output - second.output)[0];
}

/** False, with nothing held, when some ceiling lacks the room. */
export async function reserveTokens(meter: Meter, holdId: string, tokens: Tokens): Promise<boolean> {
  const { ledger, runId, tokenAccounts = [] } = meter;
  for (const account of tokenAccounts) {
    const accounts = [{ ...account, ceiling: account.ceiling - account.holdBack }];
    const amount = countedBy(account, tokens);
    if (await ledger.reserve({ id: `${holdId}:${account.id}`, runId, accounts, amount })) continue;
    await settleTokens(meter, holdId, { input: 0, output: 0 });
    return false;
  }
  return true;
}

export async function settleTokens(meter: Meter, holdId: string, tokens: Tokens): Promise<void> {
  for (const account of meter.tokenAccounts ?? []) {
    await meter.ledger.settle(`${holdId}:${account.id}`, countedBy(account, tokens));
  }
}

export function countedBy({ counts }: TokenAccount, tokens: Tokens): number {
  return counts === 'total' ? tokens.input + tokens.output : tokens[counts];
}
