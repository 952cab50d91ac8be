import { z } from 'zod';
import type { Route } from './catalogue.ts';
import { OPERATOR_FILE } from './settings.ts';

/** Why an attempt gave no reply. */
export interface Fault {
  kind: 'passing' | 'unreachable' | 'overflow' | 'key' | 'credit' | 'not-found' | 'refused';
  /** The provider's own words. */
  cause: string;
  status?: number;
  retryAfterMs?: number;
}

/** The fields that HTTP errors, errors within a stream and the network's errors have between them. */
const errorSchema = z
  .object({
    message: z.string().catch(''),
    code: z.string().catch(''),
    statusCode: z.number().min(400).optional().catch(undefined),
    responseBody: z.string().catch(''),
    responseHeaders: z.record(z.string(), z.string()).catch({}),
    cause: z.unknown().optional(),
  })
  .catch(({ value }) => ({ message: String(value), code: '', responseBody: '', responseHeaders: {} }));

// These share their statuses with other faults, so only the words tell them apart.
const OVERFLOW =
  /context[ _](length|window|size|limit)|(prompt|input) is too long|maximum (prompt length|number of tokens)|request_too_large|many-image requests/i;
/** One request that is over a whole minute's allowance is never let through, however long it waits. */
const OVER_A_MINUTE = /request too large for/i;
const NO_CREDIT = /insufficient_quota|credit[ _]balance|(spend|usage)_limit_|API usage limits/i;

/** Gemini sends no Retry-After, and an error within OpenAI's stream has no headers. */
const STATED_WAIT = /(?:"retryDelay":\s*"|try again in )([\d.]+)s/;

const NEVER_CONNECTED =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT/;

export function faultOf(error: unknown): Fault {
  const {
    message,
    code,
    statusCode: status,
    responseBody,
    responseHeaders,
    cause,
  } = errorSchema.parse(error);
  if (NEVER_CONNECTED.test(code)) return { kind: 'unreachable', cause: message || code };
  const beneath = cause === undefined ? undefined : faultOf(cause);
  if (beneath?.kind === 'unreachable') return beneath;

  const words = `${code} ${message} ${responseBody}`;
  const retryAfterMs = retryAfter(responseHeaders, words);
  return { kind: kindOf(status, words), cause: message || responseBody || code, status, retryAfterMs };
}

function kindOf(status: number | undefined, words: string): Fault['kind'] {
  if (status === 402 || NO_CREDIT.test(words)) return 'credit';
  if (status === 413 || OVER_A_MINUTE.test(words) || (status !== 429 && OVERFLOW.test(words)))
    return 'overflow';
  if (status === 401 || status === 403 || words.includes('API_KEY_INVALID')) return 'key';
  if (status === 404 || status === 405 || status === 501) return 'not-found';
  return status === undefined || status >= 500 || [408, 409, 429].includes(status) ? 'passing' : 'refused';
}

function retryAfter(headers: Record<string, string>, words: string): number | undefined {
  const value = headers['retry-after'] ?? '';
  const readings = [
    Number.parseFloat(headers['retry-after-ms'] ?? ''),
    Number.parseFloat(value) * 1000,
    Date.parse(value) - Date.now(),
    Number(STATED_WAIT.exec(words)?.[1]) * 1000,
  ];
  const wait = readings.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

/** Whether the provider plainly did no work. Behind a gateway that timed out, it may have done it all. */
export function isRejection({ kind, status }: Fault): boolean {
  return kind === 'unreachable' || (status !== undefined && ![408, 504, 524].includes(status));
}

/** The provider, the status, the cause and the next step. Never the key, which some servers echo. */
export function explain(fault: Fault, route: Route, attempts: number): string {
  const { key } = route.provider;
  const redacted = key ? fault.cause.replaceAll(key, '[redacted]') : fault.cause;
  const cause = redacted.replaceAll(/\s+/g, ' ').trim().slice(0, 300).replace(/\.$/, '') || 'no reason given';
  const status = fault.status === undefined ? '' : ` with status ${fault.status}`;
  const tries = attempts > 1 ? ` after ${attempts} attempts` : '';
  return `${route.name} failed${status}${tries}: ${cause}. ${nextStep(fault, route)}`;
}

function nextStep({ kind }: Fault, { provider, id }: Route): string {
  switch (kind) {
    case 'key':
      return provider.keyVariable
        ? `Check that ${provider.keyVariable} holds a key that may use this model.`
        : `The server wants a key: name its variable as \`api_key_env\` under \`providers:\` in ${OPERATOR_FILE}.`;
    case 'credit':
      return `Add credit to the ${provider.name} account or raise its spending limit, then try again.`;
    case 'not-found':
      return provider.name === 'ollama'
        ? `Run \`ollama pull ${id}\`, or name a model that you have under \`tiers:\` in ${OPERATOR_FILE}.`
        : `Check the model's id and ${provider.baseUrlSetting}.`;
    case 'unreachable':
      return `Check the network and ${provider.baseUrlSetting}.`;
    case 'passing':
      return `Try again later, or name a second model under \`fallbacks:\` in ${OPERATOR_FILE}.`;
    default:
      return 'Try another model or thinking level.';
  }
}
