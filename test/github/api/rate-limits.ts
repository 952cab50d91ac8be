import type { Credential } from '../state/model.ts';
import { Refusal } from '../state/refusal.ts';
import type { World } from '../state/world.ts';

const minute = 60_000;
const hour = 60 * minute;

const defaultLimits = {
  requestsPerHour: 5000,
  graphqlPerHour: 5000,
  concurrent: 100,
  pointsPerMinute: 900,
  graphqlPerMinute: 2000,
  contentPerMinute: 80,
  contentPerHour: 500,
};
export type Limits = typeof defaultLimits;

export interface Breach {
  limit: keyof Limits;
  /** `installation <id>`, or a person's login. */
  caller: string;
  route: string;
}

interface Usage {
  inFlight: number;
  hourly: Partial<Record<keyof Limits, { used: number; resetAt: number }>>;
  /** When each point was spent, for the limits whose window slides. */
  spent: Partial<Record<keyof Limits, number[]>>;
}

export const secondaryMessage =
  'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.';

export class RateLimits {
  readonly limits: Limits;
  readonly breaches: Breach[] = [];
  readonly #usage = new Map<string, Usage>();
  readonly #world: World;

  constructor(world: World, limits: Partial<Limits> = {}) {
    this.#world = world;
    this.limits = { ...defaultLimits, ...limits };
  }

  /** Charges a request or refuses it. The result ends the request and gives its rate-limit headers. */
  admit(credential: Credential, route: string): (status: number) => Record<string, string> {
    const caller = credential.grant
      ? `installation ${credential.grant.installation.id}`
      : credential.account.login;
    const usage = this.#usage.get(caller) ?? { inFlight: 0, hourly: {}, spent: {} };
    this.#usage.set(caller, usage);
    const now = this.#world.now();
    const graphql = route === 'POST /graphql';
    const primary = graphql ? 'graphqlPerHour' : 'requestsPerHour';
    if ((usage.hourly[primary]?.resetAt ?? 0) <= now)
      usage.hourly[primary] = { used: 0, resetAt: now + hour };
    const window = usage.hourly[primary]!;
    const headers = () => ({
      'x-ratelimit-limit': String(this.limits[primary]),
      'x-ratelimit-used': String(window.used),
      'x-ratelimit-remaining': String(Math.max(0, this.limits[primary] - window.used)),
      'x-ratelimit-reset': String(Math.ceil(window.resetAt / 1000)),
      'x-ratelimit-resource': graphql ? 'graphql' : 'core',
    });
    const breach = (limit: keyof Limits, waitMs: number) => {
      this.breaches.push({ limit, caller, route });
      // GraphQL reports an exhausted allowance with status 200.
      if (limit === primary)
        return new Refusal(graphql ? 200 : 403, `API rate limit exceeded for ${caller}.`, headers());
      return new Refusal(403, secondaryMessage, {
        ...headers(),
        'retry-after': String(Math.ceil(waitMs / 1000)),
      });
    };

    if (window.used >= this.limits[primary]) throw breach(primary, window.resetAt - now);
    if (usage.inFlight >= this.limits.concurrent) throw breach('concurrent', minute);
    const charges = secondaryCharges(route);
    for (const [limit, points, span] of charges) {
      const recent = (usage.spent[limit] = (usage.spent[limit] ?? []).filter((time) => time > now - span));
      if (recent.length + points > this.limits[limit]) throw breach(limit, (recent[0] ?? now) + span - now);
    }
    for (const [limit, points] of charges)
      usage.spent[limit]?.push(...Array.from({ length: points }, () => now));
    window.used += 1;
    usage.inFlight += 1;
    return (status) => {
      usage.inFlight -= 1;
      if (status === 304) window.used -= 1;
      return headers();
    };
  }
}

/** GitHub does not say what counts as content, so edits do too; only git data and deletions do not. */
function secondaryCharges(route: string): [limit: keyof Limits, points: number, span: number][] {
  if (route === 'POST /graphql') return [['graphqlPerMinute', 1, minute]];
  if (route.startsWith('GET ')) return [['pointsPerMinute', 1, minute]];
  if (route.startsWith('DELETE ') || route.includes('/git/')) return [['pointsPerMinute', 5, minute]];
  return [
    ['pointsPerMinute', 5, minute],
    ['contentPerMinute', 1, minute],
    ['contentPerHour', 1, hour],
  ];
}
