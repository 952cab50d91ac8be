import { formatDollars } from '@muster/budget';
import { type Account, type Charge, MusterError, plural } from '@muster/events';

/** Nothing was sent: the money left does not cover the input and a useful reply. */
export class NoCallFits extends MusterError {
  override name = 'NoCallFits';
  /** The account with the least room. */
  readonly account: Account;

  constructor(account: Account, needed: number, room: number) {
    super(
      `The next model call could ${account.counts ? 'use' : 'cost'} ${amountIn(account, needed)}, and ${account.label} of ` +
        `${amountIn(account, account.ceiling)} leaves ${amountIn(account, room)} for it. ` +
        `Raise that ceiling${account.counts ? '' : ' or choose a cheaper model'}.`,
    );
    this.account = account;
  }
}

export function amountIn({ counts }: Account, amount: number): string {
  return counts ? plural(amount, `${counts} token`) : formatDollars(amount);
}

export class ContextOverflow extends MusterError {
  override name = 'ContextOverflow';

  constructor(model: string) {
    super(
      `The conversation is too long for ${model}. Narrow the task or choose a model with a larger context.`,
    );
  }
}

/** The charge is already in the ledger, in full. */
export class UsageOverran extends MusterError {
  override name = 'UsageOverran';
  readonly charge: Charge;

  constructor(charge: Charge) {
    super(
      `${charge.model} reported usage worth ${formatDollars(charge.cost)} for a call that was limited to ` +
        `${formatDollars(charge.reserved)}. Check that its server obeys output limits and adds nothing to prompts.`,
    );
    this.charge = charge;
  }
}

export class ProviderFailure extends MusterError {
  override name = 'ProviderFailure';
}

export class Unpriced extends MusterError {}
