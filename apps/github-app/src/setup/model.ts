import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Environment, openEngine, readOperator, tryModel } from '@muster/engine';
import { messageOf, MusterError, redactSecrets } from '@muster/events';
import { setIn } from '../credentials.ts';
import type { Form } from './layout.ts';
import type { TriedModel } from './progress.ts';

interface Provider {
  label: string;
  variable: string;
  /** A key is saved with the address that it was tried at, and so is never sent to another. */
  address?: string;
}

/** In the order in which Muster prefers them. */
export const PROVIDERS: Provider[] = [
  { label: 'Anthropic', variable: 'ANTHROPIC_API_KEY', address: 'ANTHROPIC_BASE_URL' },
  { label: 'OpenAI', variable: 'OPENAI_API_KEY', address: 'OPENAI_BASE_URL' },
  { label: 'Google', variable: 'GOOGLE_GENERATIVE_AI_API_KEY', address: 'GOOGLE_GENERATIVE_AI_BASE_URL' },
  { label: 'Ollama', variable: 'OLLAMA_BASE_URL' },
];

/** The environment wins over what is saved, so a key that is there is the one to try. */
export function providerIn(env: Environment): Provider | undefined {
  return PROVIDERS.find(({ variable }) => env[variable]?.trim());
}

export async function tryKey(form: Form, env: Environment): Promise<TriedModel> {
  const provider = providerIn(env) ?? PROVIDERS.find(({ label }) => label === form.provider);
  const typed = provider?.address ? form.key : form.server;
  const key = provider && (env[provider.variable]?.trim() || typed);
  if (!provider || !key) throw new MusterError('Choose a provider, and paste its key.');

  const variables = { ...setIn(env, provider.address ? [provider.address] : []), [provider.variable]: key };
  try {
    return { ...(await callFastModel({ ...env, ...variables })), variables };
  } catch (error) {
    const problem = redactSecrets(messageOf(error), provider.address ? [key] : []);
    // Someone who has just pasted a key has never heard of its variable.
    throw new MusterError(providerIn(env) ? problem : problem.replaceAll(provider.variable, 'the box below'));
  }
}

async function callFastModel(env: Environment): Promise<{ name: string; cost: number }> {
  // A fallback would hide a bad key, and the server's own database may be elsewhere.
  const settings = { ...(await readOperator(env)).settings, fallbacks: {} };
  const home = await mkdtemp(join(tmpdir(), 'muster-setup-'));
  const engine = await openEngine({ operator: { env, home, settings } });
  try {
    const choice = engine.models.choose({
      models: [{ name: 'fast', by: 'request' }],
      thinking: [{ level: 'off', by: 'request' }],
    });
    return { name: choice.model, cost: await tryModel(engine, choice) };
  } finally {
    await engine.store.close();
    await rm(home, { recursive: true });
  }
}
