import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import type { SeenRequest } from '../models/scripted-model.ts';

export function percentile(values: number[], share: number) {
  return values.toSorted((first, second) => first - second)[Math.ceil(values.length * share) - 1]!;
}

export const median = (values: number[]) => percentile(values, 0.5);
export const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
export const rounded = (value: number) => (value < 100 ? Number(value.toPrecision(2)) : Math.round(value));

/** How long the harness took over each step: from the model's answer to its next request. */
export function stepTimes(requests: SeenRequest[]) {
  return requests.slice(1).map(({ times }, index) => times.arrived - requests[index]!.times.answered!);
}

/** All that the tools had said by a request. */
export function resultsIn({ messages }: SeenRequest) {
  return messages.flatMap(({ role, text }) => (role === 'tool' ? text : [])).join('\n');
}

/** Message text, tool calls and tool schemas, in Anthropic's protocol or OpenAI's. */
export function tokensOf({ body }: SeenRequest) {
  return sum(
    [...wordsIn([body.system, body.messages]), JSON.stringify(body.tools ?? [])].map((text) =>
      countTokens(text),
    ),
  );
}

function wordsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap(wordsIn);
  if (!value || typeof value !== 'object') return [];
  const {
    text,
    content,
    input,
    tool_calls,
    function: called,
    arguments: written,
  } = value as Record<string, unknown>;
  return wordsIn([text, content, input && JSON.stringify(input), tool_calls, called, written]);
}

/** Whether a provider's cache of one request covers the start of the next. Anthropic caches only up to a marker. */
export function extendsEarlier(earlier: SeenRequest, later: SeenRequest) {
  const opening = ({ body, system }: SeenRequest) => JSON.stringify([body.tools, system]);
  const kept = later.messages.slice(0, earlier.messages.length);
  const isCached =
    !('system' in earlier.body) || JSON.stringify(earlier.body.messages).includes('cache_control');
  return (
    isCached &&
    opening(earlier) === opening(later) &&
    JSON.stringify(kept) === JSON.stringify(earlier.messages)
  );
}
