import { join } from 'node:path';
import { type Environment, homeOf } from '@muster/engine';
import { z } from 'zod';
import { readPrivateJson, writePrivateJson } from './private-json.ts';

export const variablesSchema = z.record(z.string(), z.string());

export type Variables = z.infer<typeof variablesSchema>;

/** What the guided set-up saved. It is for one App, so an environment that names another gets none of it. */
export function savedCredentials(env: Environment): Variables {
  const saved = readPrivateJson(credentialsPath(env), variablesSchema) ?? {};
  const { APP_ID = saved.APP_ID } = setIn(env);
  return APP_ID === saved.APP_ID ? saved : {};
}

/** The environment wins, so that a key can be replaced without touching the file. */
export function withCredentials(env: Environment, saved: Variables = savedCredentials(env)): Environment {
  return { ...saved, ...setIn(env) };
}

export function saveCredentials(env: Environment, variables: Variables): void {
  writePrivateJson(credentialsPath(env), variables);
}

export function credentialsPath(env: Environment): string {
  return join(homeOf(env), 'credentials.json');
}

/** A variable that is blank is not set. */
export function setIn(env: Environment, names: string[] = Object.keys(env)): Variables {
  return Object.fromEntries(names.flatMap((name) => (env[name]?.trim() ? [[name, env[name]]] : [])));
}
