import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { variablesSchema } from '../credentials.ts';
import { readPrivateJson, writePrivateJson } from '../private-json.ts';

const answersSchema = z.object({
  // Both outlast a restart, so that someone who is on GitHub's page at the time can still come back with the key.
  token: z.string(),
  state: z.string(),
  address: z
    .object({ organisation: z.string(), publicUrl: z.string(), relayUrl: z.string().optional() })
    .optional(),
  app: z.object({ name: z.string(), url: z.string(), variables: variablesSchema }).optional(),
  model: z.object({ name: z.string(), cost: z.number(), variables: variablesSchema }).optional(),
});

type Answers = z.infer<typeof answersSchema>;
export type Address = NonNullable<Answers['address']>;
export type CreatedApp = NonNullable<Answers['app']>;
export type TriedModel = NonNullable<Answers['model']>;

export interface Progress {
  answers: Readonly<Answers>;
  save(more: Partial<Answers>): void;
  /** Removes the file. This process still remembers. */
  erase(): void;
}

export function openProgress(home: string): Progress {
  const path = join(home, 'setup.json');
  const answers = readPrivateJson(path, answersSchema) ?? { token: randomText(), state: randomText() };
  // A home that cannot be written is found now, before there is a key to lose.
  writePrivateJson(path, answers);
  return {
    answers,
    save: (more) => writePrivateJson(path, Object.assign(answers, more)),
    erase: () => rmSync(path, { force: true }),
  };
}

function randomText(): string {
  return randomBytes(24).toString('base64url');
}
