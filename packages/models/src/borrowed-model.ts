import { publishedTariff, tariffOf } from '@muster/budget';
import { MusterError } from '@muster/events';
import { z } from 'zod';
import type { Route } from './catalogue.ts';
import { Unpriced } from './errors.ts';
import { faultOf, isRejection } from './fault.ts';
import { type BorrowedCall, DEFAULT_OUTPUT_TOKENS } from './models.ts';
import { usageOf } from './reply.ts';
import type { Reservations } from './reservations.ts';
import type { SdkCall, SdkModel, SdkResult } from './sdk.ts';
import { type ModelSettings, OPERATOR_FILE } from './settings.ts';

/** What providers add of their own, such as instructions for using tools. */
const FRAME_TOKENS = 900;
const FILE_PART = /"type":"(file|image|media)[\w-]*"/;

const thinkingSchema = z.object({
  anthropic: z.object({ thinking: z.object({ budgetTokens: z.number() }) }),
});

/** `provider/id`, as under `prices:`. */
export function nameOfModel({ provider, modelId }: Pick<SdkModel, 'provider' | 'modelId'>): string {
  return `${provider.split('.')[0]}/${modelId}`;
}

/** One call of a model that someone else set up, with its own key and server, reserved and settled like ours. */
export async function callBorrowed(
  settings: ModelSettings,
  reservations: Reservations,
  { model, call, meter, signal }: BorrowedCall,
): Promise<SdkResult> {
  const route = routeOf(settings, model);
  const request = JSON.stringify([call.prompt, call.tools, call.responseFormat]);
  requireBounded(route, call, request);

  // Anthropic's package adds this to the limit that it is given.
  const thinking = thinkingSchema.safeParse(call.providerOptions).data?.anthropic.thinking.budgetTokens ?? 0;
  const outputTokens = (call.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS) + thinking;
  const demand = {
    inputTokens: Buffer.byteLength(request) + FRAME_TOKENS,
    outputTokens,
    leastOutputTokens: thinking > 0 ? Math.min(outputTokens, thinking * 2) : undefined,
    fee: 0,
  };
  const hold = await reservations.reserveFor(demand, route, { meter, signal });

  let result: SdkResult;
  try {
    result = await model.doGenerate({ ...call, maxOutputTokens: hold.outputTokens - thinking });
  } catch (error) {
    await reservations.settle(hold, isRejection(faultOf(error)) ? 'rejected' : usageOf(undefined), meter);
    throw error;
  }
  await reservations.settle(hold, usageOf(result.usage), meter);
  return result;
}

function routeOf({ prices }: ModelSettings, model: SdkModel): Pick<Route, 'name' | 'tariff'> {
  const name = nameOfModel(model);
  const [providerId = ''] = name.split('/');
  const price = prices?.[name];
  const tariff = price ? tariffOf(price) : publishedTariff({ providerId }, model.modelId);
  if (tariff) return { name, tariff };
  throw new Unpriced(
    `${name} has no known price, so its cost cannot be limited. Add it under \`prices:\` in ${OPERATOR_FILE}.`,
  );
}

function requireBounded({ name }: Pick<Route, 'name'>, call: SdkCall, request: string): void {
  const thinksByLevel = !['none', 'provider-default', undefined].includes(call.reasoning);
  const causes = {
    'a tool that the provider runs. Use one with its own `execute`': call.tools?.some(
      ({ type }) => type === 'provider',
    ),
    'a file or an image. Send text': FILE_PART.test(request),
    '`reasoning`, which adds to its output limit. Set `providerOptions.anthropic.thinking` instead':
      thinksByLevel && name.startsWith('anthropic/'),
  };
  const cause = Object.entries(causes).find(([, applies]) => applies)?.[0];
  if (cause) throw new MusterError(`The cost of a call to ${name} cannot be limited when it has ${cause}.`);
}
