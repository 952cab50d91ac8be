import { publishedTariff, type Tariff, tariffOf } from '@muster/budget';
import { anyOf, MusterError } from '@muster/events';
import { Unpriced } from './errors.ts';
import { checkProvider, type Provider } from './providers/provider.ts';
import { PROVIDERS, providersOf, variableOf } from './providers/table.ts';
import { type ModelSettings, OPERATOR_FILE, type Tier, TIERS } from './settings.ts';
import { vendorOf } from './traits.ts';

/** A model that can be called: its provider has a key, and it has a price. */
export interface Route {
  /** `provider/id`. */
  name: string;
  provider: Provider;
  id: string;
  tariff: Tariff;
}

const FAMILIES = new Map<string, Tier>([
  ['haiku', 'fast'],
  ['sonnet', 'default'],
  ['opus', 'reasoning'],
]);

/** Turns what people call a model into a route. Each method throws a `MusterError` that says why there is none. */
export class Catalogue {
  readonly #settings: ModelSettings;
  readonly #providers: Map<string, Provider>;

  constructor(settings: ModelSettings) {
    this.#settings = settings;
    this.#providers = providersOf(settings);
  }

  /** A tier, a family such as `sonnet`, a display name, a bare id or `provider/id`. */
  find(name: string): Route {
    const tier = TIERS.find((candidate) => candidate === plain(name));
    return tier ? this.tier(tier) : this.#named(name);
  }

  /** The operator's model for a tier, else that of `provider` or of the first one with a key. */
  tier(tier: Tier, provider = this.#usable().find((candidate) => candidate.tiers)): Route {
    const { tiers = {} } = this.#settings;
    if (tiers[tier]) return this.#named(tiers[tier]);
    if (provider?.tiers && provider.name !== 'ollama') return this.#route(provider, provider.tiers[tier]);

    // Only the operator knows what their own server holds, so any model that they named beats a guess.
    const named = tiers.default ?? tiers.reasoning ?? tiers.fast;
    if (named) return this.#named(named);
    if (provider?.tiers) return this.#route(provider, provider.tiers[tier]);
    throw new MusterError(
      `No model provider is set up. Set ${anyOf(PROVIDERS.map(variableOf))}, or name a model of your own server under \`tiers:\` in ${OPERATOR_FILE}.`,
    );
  }

  /** The fast model of a provider that has a key and can search: `preferred`, if that can. */
  forSearch(preferred: Provider): Route | undefined {
    const provider = [preferred, ...this.#usable()].find(({ searcher }) => searcher);
    return provider?.tiers && this.#route(provider, provider.tiers.fast);
  }

  fallbackOf(route: Route): Route | undefined {
    const { fallbacks = {} } = this.#settings;
    const name = fallbacks[route.name];
    return name === undefined ? undefined : this.find(name);
  }

  #named(name: string): Route {
    const [prefix = '', ...rest] = name.trim().split('/');
    const stated =
      rest.length > 0 && (this.#providers.get(prefix) ?? this.#providers.get(prefix.toLowerCase()));
    if (stated) return this.#route(stated, rest.join('/'));

    const family = FAMILIES.get(plain(name));
    const anthropic = this.#providers.get('anthropic');
    if (family && anthropic) return this.#route(anthropic, anthropic.tiers?.[family] ?? name);

    const provider = this.#providerOf(name.trim());
    if (provider) return this.#route(provider, name.trim());
    throw new MusterError(
      `\`${name}\` is not a model that Muster knows. Use fast, default, reasoning, or provider/id with one of ` +
        `${[...this.#providers.keys()].join(', ')}. Other servers go under \`providers:\` in ${OPERATOR_FILE}.`,
    );
  }

  #providerOf(id: string): Provider | undefined {
    const usable = this.#usable();
    const priced = usable.find((provider) => this.#settings.prices?.[`${provider.name}/${id}`]);
    const vendor = this.#providers.get(vendorOf(plain(id)) ?? '');
    const isTagged = /^[^/]+:/.test(id);
    const local = usable.find((provider) => provider.name === 'ollama' && (isTagged || usable.length === 1));
    return priced ?? vendor ?? local;
  }

  #route(provider: Provider, written: string): Route {
    const name = `${provider.name}/${written}`;
    checkProvider(provider, name);
    const ids = this.#settings.prices?.[name] ? [written] : spellingsOf(provider, written);
    for (const id of ids) {
      const tariff = this.#tariff(provider, id);
      if (tariff) return { name: `${provider.name}/${id}`, provider, id, tariff };
    }
    throw new Unpriced(
      `${name} has no known price, so its cost cannot be limited. Check the id, or add ` +
        `\`${name}: { input: 3, output: 15 }\` with its own dollars a million tokens under \`prices:\` in ${OPERATOR_FILE}.`,
    );
  }

  #tariff(provider: Provider, id: string): Tariff | undefined {
    const price = this.#settings.prices?.[`${provider.name}/${id}`];
    if (!price && provider.name === 'ollama') return tariffOf({ input: 0, output: 0 });

    const isVendor = provider.protocols[0] !== 'chat';
    const seller = isVendor ? { providerId: provider.name } : { providerApiUrl: provider.baseUrl };
    const published = publishedTariff(seller, id);
    if (!price) return published;
    return tariffOf({ context: published?.contextTokens, ...price });
  }

  #usable(): Provider[] {
    return [...this.#providers.values()].filter((provider) => !provider.lacks);
  }
}

/** Whether a name asks for a class of model, so that another provider's equal will do. */
export function isFamily(name: string): boolean {
  return FAMILIES.has(plain(name));
}

/** "Claude Sonnet 4.5 (copilot)" becomes `claude-sonnet-4.5`, and `sonnet[1m]` becomes `sonnet`. */
export function plain(name: string): string {
  const words = name.toLowerCase().replaceAll(/\(.*?\)|\[.*?\]/g, '');
  return words
    .trim()
    .replaceAll(/\s+/g, '-')
    .replace(/^(?=(haiku|sonnet|opus)-\d)/, 'claude-');
}

/** The ids that a vendor's API may know a name by, likeliest first. */
function spellingsOf(provider: Provider, written: string): string[] {
  const id = plain(written);
  if (provider.protocols[0] === 'chat' || vendorOf(id) !== provider.name) return [written];
  return provider.spellings?.(id) ?? [id];
}

/** Whether a name could mean a model on some installation, whichever keys this one has. */
export function couldBeAModel(name: string): boolean {
  const id = plain(name);
  const isTier = id === 'inherit' || TIERS.some((tier) => tier === id);
  return isTier || isFamily(id) || vendorOf(id) !== undefined || /[/:]/.test(id);
}
