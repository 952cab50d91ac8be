import { z } from 'zod';
import { flag } from './values.ts';

const FIELDS = ['subject', 'lower_subject', 'summary', 'proof', 'agent', 'requester', 'number'] as const;
export type CommitField = (typeof FIELDS)[number];

export const DEFAULT_COMMIT_MESSAGE =
  '{subject}\n\n{summary}\n\n{proof}\n\nMade by Muster’s {agent} agent for {requester} on #{number}.';

const message = z
  .string()
  .trim()
  .min(1, 'expected some text')
  .max(2000)
  .refine(
    (template) =>
      [...template.matchAll(/\{(\w+)\}/g)].every(([, name]) => FIELDS.some((field) => field === name)),
    `its fields are ${FIELDS.map((field) => `{${field}}`).join(', ')}`,
  );

const SIGN_OFF = 'expected true, false, or a name and address such as "Release Bot <bot@example.com>"';

export const commitSchema = z
  .strictObject({
    message: message.describe('A template, such as "fix: {lower_subject}".'),
    sign_off: z
      .union([flag, z.string().regex(/^[^<>\r\n]+ <[^<>\s]+@[^<>\s]+>$/, SIGN_OFF)], SIGN_OFF)
      .describe('Adds Signed-off-by, as the App or as this name and address.'),
  })
  .partial();
