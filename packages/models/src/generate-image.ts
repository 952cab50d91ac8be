import { publishedTariff, tariffOf } from '@muster/budget';
import { type Image, type Micros, MusterError } from '@muster/events';
import type { Route } from './catalogue.ts';
import { runErrand } from './errand.ts';
import { ProviderFailure, Unpriced } from './errors.ts';
import type { ImageRequest } from './models.ts';
import { checkProvider } from './providers/provider.ts';
import { providersOf } from './providers/table.ts';
import type { Reservations } from './reservations.ts';
import { type ModelSettings, OPERATOR_FILE } from './settings.ts';

const DEFAULT_MODEL = 'openai/gpt-image-2';
/** Models whose published output rate is for images, and whose tokens are fixed by size and quality. */
const PRICED_BY_TOKEN = /^gpt-image-(1|1-mini|2)$/;
/** Above what they count for our sizes even at high quality. The API takes no limit. */
const OUTPUT_TOKENS = 8192;
const PROMPT_FRAME = 100;

/** One image, from a server that speaks OpenAI's Images API. */
export async function generateImage(
  settings: ModelSettings,
  reservations: Reservations,
  { prompt, size, format, meter, signal }: ImageRequest,
): Promise<{ image: Image; cost: Micros }> {
  const { route, fee } = imageRoute(settings);
  const { createOpenAI } = await import('@ai-sdk/openai');
  // The package would fill a missing key from the process's environment.
  const model = createOpenAI({ baseURL: route.provider.baseUrl, apiKey: route.provider.key ?? 'none' }).image(
    route.id,
  );
  const inputTokens = Buffer.byteLength(prompt) + PROMPT_FRAME;

  const { result, cost } = await runErrand(reservations, {
    route,
    demand: { inputTokens, outputTokens: OUTPUT_TOKENS, leastOutputTokens: OUTPUT_TOKENS, fee },
    meter,
    signal,
    async send({ abortSignal }) {
      const { images, usage } = await model.doGenerate({
        prompt: prompt.toWellFormed(),
        n: 1,
        size,
        aspectRatio: undefined,
        seed: undefined,
        files: undefined,
        mask: undefined,
        providerOptions: route.id.startsWith('gpt-image')
          ? { openai: { quality: 'medium', outputFormat: format } }
          : {},
        abortSignal,
      });
      const [fresh, output] = [usage?.inputTokens ?? 0, usage?.outputTokens ?? 0];
      return { result: images[0], usage: { fresh, cacheRead: 0, cacheWrite: 0, output }, fee };
    },
  });
  const base64 = typeof result === 'string' ? result : '';
  // In base64, the first bytes of a PNG and of a JPEG. A wrong label would fail every later model call.
  const mediaType = base64.startsWith('iVBORw0KGg') ? 'image/png' : base64.startsWith('/9j/') && 'image/jpeg';
  if (!mediaType) throw new ProviderFailure(`${route.name} answered with no PNG or JPEG image.`);
  return { image: { mediaType, base64 }, cost };
}

function imageRoute(settings: ModelSettings): { route: Route; fee: Micros } {
  const { model: name = DEFAULT_MODEL, price } = settings.images ?? {};
  const [prefix = '', ...rest] = name.split('/');
  const [provider, id] = [providersOf(settings).get(prefix), rest.join('/')];
  if (!provider || !id || ['anthropic', 'google'].includes(provider.protocols[0])) {
    throw new MusterError(
      `${name} cannot make images. Set \`images.model\` to openai/id, or to a model of a server under \`providers:\`, in ${OPERATOR_FILE}.`,
    );
  }
  checkProvider(provider, name);
  if (price !== undefined)
    return { route: { name, provider, id, tariff: tariffOf({ input: 0, output: 0 }) }, fee: price };

  const tariff =
    prefix === 'openai' && PRICED_BY_TOKEN.test(id) && publishedTariff({ providerId: prefix }, id);
  if (tariff) return { route: { name, provider, id, tariff }, fee: 0 };
  throw new Unpriced(
    `${name} has no known price, so its cost cannot be limited. Set \`images.price\` to the dollars that one image costs, in ${OPERATOR_FILE}.`,
  );
}
