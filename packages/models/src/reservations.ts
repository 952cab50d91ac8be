import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { affordableOutput, type Balance, costOf, type Ledger, type Tariff, worstCost } from '@muster/budget';
import { type Account, type Charge, inputTokensOf, type Micros, type Usage } from '@muster/events';
import type { Route } from './catalogue.ts';
import { NoCallFits, UsageOverran } from './errors.ts';
import { inputBound } from './input-bound.ts';
import type { Meter, ModelRequest } from './models.ts';
import { countedBy, reserveTokens, scarcestTokens, settleTokens, type Tokens } from './token-ceilings.ts';

/** Enough for a tool call or a short report. */
const USEFUL_OUTPUT = 512;
/** Enough for most steps. Anything longer is granted only out of half of the room. */
const AMPLE_OUTPUT = 2048;
/** Nothing announces the end of another worker's call, so the ledger is asked this often. */
const POLL_MS = 100;
/** A server settles a dead worker's calls when their run resumes. A killed command's stay open for good. */
const LONGEST_POLL_MS = 120_000;

/** Whoever sets a low ceiling on tokens means to get short replies. */
const LEAST_COUNTED_OUTPUT = 32;

type Priced = Pick<Route, 'name' | 'tariff'>;

/** Money and tokens set aside for one attempt. */
export interface Hold<To extends Priced = Route> {
  id: string;
  route: To;
  accounts: Account[];
  amount: Micros;
  inputTokens: number;
  outputTokens: number;
  /** The part of the amount that is not for tokens. */
  fee: Micros;
}

/** The most that one request can use. */
export interface Demand {
  inputTokens: number;
  outputTokens: number;
  /** How far the output limit may be shrunk to fit the money. */
  leastOutputTokens?: number;
  /** Charged on top of the tokens, for a search or an image. */
  fee: Micros;
}

/** What an attempt is known to have used. `rejected` is nothing for certain. */
export type Spent = (Usage & { fee?: Micros }) | 'rejected';

export class Reservations {
  /** This process's open holds, each with a signal that fires when it closes. */
  readonly #open = new Map<Hold<Priced>, { closed: AbortController; accounts: Account[] }>();

  /** Sets aside the worst case of the longest reply that the money allows. */
  reserve(request: ModelRequest, route: Route): Promise<Hold> {
    const demand = { inputTokens: inputBound(request, route), outputTokens: request.maxOutputTokens, fee: 0 };
    return this.reserveFor(demand, route, request);
  }

  async reserveFor<To extends Priced>(
    demand: Demand,
    route: To,
    { meter, signal }: Pick<ModelRequest, 'meter' | 'signal'>,
  ): Promise<Hold<To>> {
    const {
      inputTokens,
      fee,
      leastOutputTokens: shortest = Math.min(USEFUL_OUTPUT, demand.outputTokens),
    } = demand;
    for (;;) {
      signal.throwIfAborted();
      const openBefore = [...this.#open];
      const accounts = meter.accounts();
      const balances = await meter.ledger.balances(accounts);
      const tightest = balances.reduce((least, other) => (other.available < least.available ? other : least));
      const room = Math.max(0, tightest.available - meter.holdBack);
      const affordable = Math.min(
        demand.outputTokens,
        fairOutput(route.tariff, inputTokens, room - fee, shortest),
      );
      const tokens = await scarcestTokens(meter, inputTokens);
      const fewest = demand.leastOutputTokens ?? Math.min(LEAST_COUNTED_OUTPUT, shortest);
      const lacking = tokens && tokens.output < fewest ? tokens : undefined;

      if (affordable >= shortest && !lacking) {
        const outputTokens = Math.min(affordable, tokens?.output ?? Infinity);
        const amount = worstCost(route.tariff, inputTokens, outputTokens) + fee;
        const hold = { id: randomUUID(), route, accounts, amount, inputTokens, outputTokens, fee };
        if (await this.#take(hold, meter)) return hold;
        continue;
      }

      // Calls in flight usually give most of what they hold back, so the room is not gone until they end.
      const short = lacking?.balance ?? tightest;
      const rivals = [...openBefore, ...this.#open]
        .filter(([, open]) => open.accounts.some((account) => account.id === short.account.id))
        .map(([, { closed }]) => closed.signal);
      if (rivals.length === 0) {
        if (await getsSomeBack(meter.ledger, short, signal)) continue;
        throw lacking
          ? new NoCallFits(
              lacking.account,
              countedBy(lacking.account, { input: inputTokens, output: fewest }),
              lacking.room,
            )
          : new NoCallFits(tightest.account, worstCost(route.tariff, inputTokens, shortest) + fee, room);
      }
      const woken = AbortSignal.any([signal, ...rivals]);
      if (!woken.aborted) await once(woken, 'abort');
    }
  }

  /** Closes a hold, reports its charge and gives its cost. Throws `UsageOverran` when the charge is more than was held. */
  async settle(hold: Hold<Priced>, spent: Spent, meter: Meter): Promise<Micros> {
    const charge = spent === 'rejected' ? undefined : chargeOf(hold, spent);
    try {
      if (hold.amount > 0) await meter.ledger.settle(hold.id, charge?.cost ?? 0);
      await settleTokens(meter, hold.id, tokensUsed(hold, charge));
    } finally {
      this.#close(hold);
    }
    if (!charge) return 0;
    await meter.onCharge(charge);
    if (charge.cost > charge.reserved) throw new UsageOverran(charge);
    return charge.cost;
  }

  async #take(hold: Hold<Priced>, meter: Meter): Promise<boolean> {
    const { ledger, runId, holdBack, tokenAccounts = [] } = meter;
    const { id, amount } = hold;
    // With lowered ceilings the ledger itself keeps racing calls out of what is held back.
    const accounts = hold.accounts.map((account) => ({ ...account, ceiling: account.ceiling - holdBack }));
    const held = [...(amount > 0 ? accounts : []), ...tokenAccounts];
    this.#open.set(hold, { closed: new AbortController(), accounts: held });
    let granted = false;
    try {
      if (amount > 0 && !(await ledger.reserve({ id, runId, accounts, amount }))) return false;
      granted = await reserveTokens(meter, id, { input: hold.inputTokens, output: hold.outputTokens });
      if (!granted) await ledger.settle(id, 0);
      return granted;
    } finally {
      if (!granted) this.#close(hold);
    }
  }

  #close(hold: Hold<Priced>): void {
    this.#open.get(hold)?.closed.abort();
    this.#open.delete(hold);
  }
}

/** Waits for the calls that other workers have in flight on an account. */
async function getsSomeBack(
  ledger: Ledger,
  { account, available }: Balance,
  signal: AbortSignal,
): Promise<boolean> {
  for (let waitedMs = 0; waitedMs < LONGEST_POLL_MS; waitedMs += POLL_MS) {
    const isInUse = await ledger.isInUse(account);
    const [balance] = await ledger.balances([account]);
    if (balance && balance.available > available) return true;
    if (!isInUse) break;
    await sleep(POLL_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
  }
  return false;
}

/** Like money, tokens that the provider did not report count as all that were held. */
function tokensUsed(hold: Hold<Priced>, charge: Charge | undefined): Tokens {
  if (!charge) return { input: 0, output: 0 };
  const [input, output] = [inputTokensOf(charge.usage), charge.usage.output];
  if (charge.confirmed) return { input, output };
  return { input: Math.max(input, hold.inputTokens), output: Math.max(output, hold.outputTokens) };
}

/** Leaves room for other runs on the same account, and for a retry should this attempt stay charged in full. */
function fairOutput(tariff: Tariff, inputTokens: number, room: Micros, shortest: number): number {
  const withinHalf = affordableOutput(tariff, inputTokens, Math.floor(room / 2));
  return Math.min(affordableOutput(tariff, inputTokens, room), Math.max(withinHalf, AMPLE_OUTPUT, shortest));
}

function chargeOf(hold: Hold<Priced>, { fee, ...usage }: Exclude<Spent, 'rejected'>): Charge {
  const { route, amount } = hold;
  const isFlat = fee !== undefined && amount === hold.fee;
  const confirmed = isFlat || (usage.output > 0 && inputTokensOf(usage) > 0);
  const reported = costOf(route.tariff, usage) + (fee ?? 0);
  const cost = confirmed ? reported : Math.max(reported, amount);
  return { model: route.name, usage, reserved: amount, cost, confirmed };
}
