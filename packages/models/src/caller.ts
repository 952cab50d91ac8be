import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '@muster/events';
import { attempt, type Outcome } from './attempt.ts';
import type { Catalogue, Route } from './catalogue.ts';
import { ContextOverflow, ProviderFailure } from './errors.ts';
import { explain, type Fault } from './fault.ts';
import type { ModelReply, ModelRequest } from './models.ts';
import type { Protocol } from './providers.ts';
import { Reservations } from './reservations.ts';
import type { ModelSettings } from './settings.ts';

const MOST_ATTEMPTS = 5;
const LONGEST_WAIT_MS = 60_000;
/** How long a model that failed is tried after its fallback, so that each step does not sit through its retries. */
const REST_MS = 120_000;

/** Gets a reply by retries and then the fallback. Every attempt is reserved first and settled after. */
export class Caller {
  readonly #catalogue: Catalogue;
  readonly #stallMs: number;
  readonly #backOffMs: number;
  readonly #reservations = new Reservations();
  /** By route: the protocol that its server has answered in. */
  readonly #spoken = new Map<string, Protocol>();
  readonly #restingUntil = new Map<string, number>();

  constructor(catalogue: Catalogue, { stallMs = 240_000, backOffMs = 1000 }: ModelSettings) {
    this.#catalogue = catalogue;
    this.#stallMs = stallMs;
    this.#backOffMs = backOffMs;
  }

  async call(request: ModelRequest): Promise<ModelReply> {
    const chosen = this.#catalogue.find(request.choice.model);
    const routes = [chosen];
    const asides: string[] = [];
    try {
      const fallback = this.#catalogue.fallbackOf(chosen);
      if (fallback) routes.push(fallback);
    } catch (error) {
      asides.push(`Its fallback cannot be used: ${messageOf(error)}`);
    }
    if (Date.now() < (this.#restingUntil.get(chosen.name) ?? 0)) routes.reverse();

    const failures: string[] = [];
    for (const route of routes) {
      const outcome = await this.#withRetries(request, route);
      if ('reply' in outcome) return outcome.reply;
      if (outcome.fault.kind === 'overflow') throw new ContextOverflow(route.name);
      // A refusal is about this request, and says nothing of the next.
      if (outcome.fault.kind !== 'refused') this.#restingUntil.set(route.name, Date.now() + REST_MS);
      failures.push(explain(outcome.fault, route, outcome.attempts));
    }
    throw new ProviderFailure([...failures, ...asides].join(' '));
  }

  async #withRetries(request: ModelRequest, route: Route): Promise<Outcome & { attempts: number }> {
    const { signal } = request;
    for (let attempts = 1; ; attempts++) {
      const outcome = await this.#inAnyProtocol(request, route);
      const waitMs = 'fault' in outcome ? this.#waitAfter(outcome.fault, attempts) : undefined;
      if (waitMs === undefined) return { ...outcome, attempts };
      await sleep(waitMs, undefined, { signal }).catch(() => signal.throwIfAborted());
    }
  }

  /** Nothing when trying again would not help. */
  #waitAfter(fault: Fault, attempts: number): number | undefined {
    if (attempts >= MOST_ATTEMPTS || (fault.kind !== 'passing' && fault.kind !== 'unreachable'))
      return undefined;
    // Jitter keeps runs that failed together from coming back together.
    const waitMs = fault.retryAfterMs ?? this.#backOffMs * 2 ** (attempts - 1) * (1 + Math.random() / 4);
    return waitMs <= LONGEST_WAIT_MS ? waitMs : undefined;
  }

  async #inAnyProtocol(request: ModelRequest, route: Route): Promise<Outcome> {
    const spoken = this.#spoken.get(route.name);
    if (spoken) return this.#metered(request, route, spoken);

    const [preferred, plainer] = route.provider.protocols;
    const outcome = await this.#metered(request, route, preferred);
    const isUnspoken = 'fault' in outcome && outcome.fault.kind === 'not-found';
    return isUnspoken && plainer ? this.#metered(request, route, plainer) : outcome;
  }

  async #metered(request: ModelRequest, route: Route, protocol: Protocol): Promise<Outcome> {
    const hold = await this.#reservations.reserve(request, route);
    const outcome = await attempt(request, hold, protocol, this.#stallMs);
    await this.#reservations.settle(hold, outcome.spent, request.meter);
    if ('fault' in outcome) request.signal.throwIfAborted();
    else this.#spoken.set(route.name, protocol);
    return outcome;
  }
}
