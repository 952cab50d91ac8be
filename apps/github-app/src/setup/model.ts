import { mkdtempDisposable } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Environment, openEngine, readOperator, tryModel } from '@muster/engine';
import { messageOf, MusterError, redactSecrets } from '@muster/events';
import { type ProviderDefinition, PROVIDERS, variableOf } from '@muster/models';
import { setIn } from '../credentials.ts';
import type { Form } from './layout.ts';
import type { TriedModel } from './progress.ts';

/** The environment wins over what is saved, so a key that is there is the one to try. */
export function providerIn(env: Environment): ProviderDefinition | undefined {
  return PROVIDERS.find((provider) => env[variableOf(provider)]?.trim());
}

export async function tryKey(form: Form, env: Environment): Promise<TriedModel> {
  const provider = providerIn(env) ?? PROVIDERS.find(({ label }) => label === form.provider);
  const typed = provider?.keyVariable ? form.key : form.server;
  const key = provider && (env[variableOf(provider)]?.trim() || typed);
  if (!provider || !key) throw new MusterError('Choose a provider, and paste its key.');

  // A key is saved with the address that it was tried at, and so is never sent to another.
  const variables = { ...setIn(env, [provider.urlVariable]), [variableOf(provider)]: key };
  try {
    return { ...(await callFastModel({ ...env, ...variables })), variables };
  } catch (error) {
    const problem = redactSecrets(messageOf(error), provider.keyVariable ? [key] : []);
    // Someone who has just pasted a key has never heard of its variable.
    throw new MusterError(
      providerIn(env) ? problem : problem.replaceAll(variableOf(provider), 'the box below'),
    );
  }
}

async function callFastModel(env: Environment): Promise<{ name: string; cost: number }> {
  // A fallback would hide a bad key, and the server's own database may be elsewhere.
  const settings = { ...(await readOperator(env)).settings, fallbacks: {} };
  await using home = await mkdtempDisposable(join(tmpdir(), 'muster-setup-'));
  await using engine = await openEngine({ operator: { env, home: home.path, settings } });
  const choice = engine.models.choose({
    models: [{ name: 'fast', by: 'request' }],
    thinking: [{ level: 'off', by: 'request' }],
  });
  return { name: choice.model, cost: await tryModel(engine, choice) };
}
