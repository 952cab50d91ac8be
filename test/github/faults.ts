import { createHash } from 'node:crypto';
import { secondaryMessage } from './api/rate-limits.ts';
import { Refusal } from './state/refusal.ts';

/** A route or event by its exact name, or a pattern over it. */
type Match = string | RegExp;

/** A bare match strikes once. `rate` strikes that share of matches, chosen by the seed, without end. */
export type When = Match | { match?: Match; times?: number; rate?: number };

export interface Fault {
  /** How often it has struck. */
  readonly hits: number;
  stop(): void;
}

export interface Hold extends Fault {
  /** Stops holding, and sends what was held. */
  release(order?: 'in-order' | 'reversed' | 'shuffled'): void;
}

interface Effect {
  delayMs?: number;
  refusal?: Refusal;
  loseReply?: boolean;
  drop?: boolean;
  repeat?: boolean;
  held?: (() => void)[];
}

interface Rule {
  target: 'request' | 'delivery';
  effect: Effect;
  strikes: (names: string[]) => boolean;
}

export class Faults {
  readonly #rules = new Set<Rule>();
  readonly #seed: number;
  #added = 0;

  constructor(seed: number) {
    this.#seed = seed;
  }

  /** Answers with this status and does nothing. 403 and 429 are secondary limits, with `retry-after`. */
  fail(status: number, when?: When, retryAfterSeconds = 1): Fault {
    const limited = status === 403 || status === 429;
    const refusal = limited
      ? new Refusal(status, secondaryMessage, { 'retry-after': String(retryAfterSeconds) })
      : new Refusal(status, 'Server Error');
    return this.#add('request', { refusal }, when);
  }

  /** Does the work, then hangs up without replying. */
  loseReply(when?: When): Fault {
    return this.#add('request', { loseReply: true }, when);
  }

  /** Slows every call, unless `when` says which. */
  latency(delayMs: number, when: When = { times: Infinity }): Fault {
    return this.#add('request', { delayMs }, when);
  }

  /** The App never sees it, but the deliveries API lists it as failed. */
  dropDelivery(when?: When): Fault {
    return this.#add('delivery', { drop: true }, when);
  }

  repeatDelivery(when?: When): Fault {
    return this.#add('delivery', { repeat: true }, when);
  }

  delayDelivery(delayMs: number, when?: When): Fault {
    return this.#add('delivery', { delayMs }, when);
  }

  /** Holds every matching delivery until it is released. */
  holdDeliveries(match?: Match): Hold {
    const held: (() => void)[] = [];
    const fault = this.#add('delivery', { held }, { match, times: Infinity });
    const release: Hold['release'] = (order = 'in-order') => {
      fault.stop();
      const rank = (index: number) =>
        ({ 'in-order': index, reversed: -index, shuffled: this.#random(index) })[order];
      const ranked = held.splice(0).map((send, index) => ({ send, rank: rank(index) }));
      for (const { send } of ranked.toSorted((first, second) => first.rank - second.rank)) send();
    };
    return Object.assign(fault, { release });
  }

  clear(): void {
    this.#rules.clear();
  }

  forRequest(names: string[]): Effect & { delayMs: number } {
    return this.#combined('request', names);
  }

  forDelivery(names: string[]): Effect & { delayMs: number } {
    return this.#combined('delivery', names);
  }

  #combined(target: Rule['target'], names: string[]): Effect & { delayMs: number } {
    let combined = { delayMs: 0 };
    for (const { effect } of [...this.#rules].filter(
      (rule) => rule.target === target && rule.strikes(names),
    )) {
      combined = { ...combined, ...effect, delayMs: combined.delayMs + (effect.delayMs ?? 0) };
    }
    return combined;
  }

  #add(target: Rule['target'], effect: Effect, when: When = {}): Fault {
    const options = typeof when === 'string' || when instanceof RegExp ? { match: when } : when;
    const { match = /./, rate, times = rate === undefined ? 1 : Infinity } = options;
    const number = this.#added++;
    let matches = 0;
    const strikes = (names: string[]) => {
      if (!names.some((name) => (typeof match === 'string' ? name === match : match.test(name))))
        return false;
      const struck = fault.hits < times && this.#random(number, matches++) < (rate ?? 1);
      if (struck) fault.hits += 1;
      return struck;
    };
    const rule = { target, effect, strikes };
    const fault = { hits: 0, stop: () => void this.#rules.delete(rule) };
    this.#rules.add(rule);
    return fault;
  }

  #random(...position: number[]): number {
    return (
      createHash('sha256')
        .update([this.#seed, ...position].join())
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }
}
