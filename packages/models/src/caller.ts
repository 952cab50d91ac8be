import { setTimeout as sleep } from 'node:timers/promises';
import { MusterError } from '@muster/events';
import { attempt, type Outcome } from './attempt.ts';
import type { Catalogue, Route } from './catalogue.ts';
import { ContextOverflow, ProviderFailure, UsageOverran } from './errors.ts';
import { explain, type Fault } from './fault.ts';
import type { ModelReply, ModelRequest } from './models.ts';
import type { Protocol } from './providers/provider.ts';
import type { Reservations } from './reservations.ts';
import type { ModelSettings } from './settings.ts';

type Result = { reply: ModelReply } | { failures: string[] };

const MOST_ATTEMPTS = 5;
/** When no answer came at all, each attempt may have taken minutes and stayed charged in full. */
const MOST_UNANSWERED_ATTEMPTS = 3;
const LONGEST_WAIT_MS = 60_000;
/** How long a model that failed is tried after its fallback, so that each step does not sit through its retries. */
const REST_MS = 120_000;

/** Gets a reply by retries and then the fallback. Every attempt is reserved first and settled after. */
export class Caller {
  readonly #catalogue: Catalogue;
  readonly #stallMs: number;
  readonly #backOffMs: number;
  readonly #reservations: Reservations;
  /** By route: the protocol that its server has answered in. */
  readonly #spoken = new Map<string, Protocol>();
  readonly #restingUntil = new Map<string, number>();

  constructor(
    catalogue: Catalogue,
    reservations: Reservations,
    { stallMs = 240_000, backOffMs = 1000 }: ModelSettings,
  ) {
    this.#catalogue = catalogue;
    this.#reservations = reservations;
    this.#stallMs = stallMs;
    this.#backOffMs = backOffMs;
  }

  async call(request: ModelRequest): Promise<ModelReply> {
    const chosen = this.#catalogue.find(request.choice.model);
    const tries = [() => this.#tryRoute(request, chosen), () => this.#tryFallback(request, chosen)];
    if (Date.now() < (this.#restingUntil.get(chosen.name) ?? 0)) tries.reverse();

    const failures: string[] = [];
    for (const next of tries) {
      const result = await next();
      if ('reply' in result) return result.reply;
      failures.push(...result.failures);
    }
    throw new ProviderFailure(failures.join(' '));
  }

  async #tryRoute(request: ModelRequest, route: Route): Promise<Result> {
    const outcome = await this.#withRetries(request, route);
    if ('reply' in outcome) return outcome;
    if (outcome.fault.kind === 'overflow') throw new ContextOverflow(route.name);
    // A refusal is about this request, and says nothing of the next.
    if (outcome.fault.kind !== 'refused') this.#restingUntil.set(route.name, Date.now() + REST_MS);
    return { failures: [explain(outcome.fault, route, outcome.attempts)] };
  }

  /** A fallback that is too dear, too small or badly set up must not hide what went wrong with the chosen model. */
  async #tryFallback(request: ModelRequest, chosen: Route): Promise<Result> {
    try {
      const fallback = this.#catalogue.fallbackOf(chosen);
      return fallback ? await this.#tryRoute(request, fallback) : { failures: [] };
    } catch (error) {
      request.signal.throwIfAborted();
      if (!(error instanceof MusterError) || error instanceof UsageOverran) throw error;
      return { failures: [`The fallback could not be used. ${error.message}`] };
    }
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
    const most = fault.status === undefined ? MOST_UNANSWERED_ATTEMPTS : MOST_ATTEMPTS;
    if (attempts >= most || (fault.kind !== 'passing' && fault.kind !== 'unreachable')) return undefined;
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
