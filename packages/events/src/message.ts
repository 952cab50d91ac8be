import { z } from 'zod';

/** Signatures and item ids that a provider needs back, untouched, on the next call. */
const providerOptions = z.record(z.string(), z.record(z.string(), z.json())).optional();

export const imageSchema = z.object({ mediaType: z.string(), base64: z.string() });
export type Image = z.infer<typeof imageSchema>;

const toolCallSchema = z.object({
  type: z.literal('tool-call'),
  toolCallId: z.string(),
  toolName: z.string(),
  /** The parsed arguments, or the raw text when the model sent something that is not JSON. */
  input: z.json(),
  providerOptions,
});
export type ToolCall = z.infer<typeof toolCallSchema>;

export const replyPartSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string(), providerOptions }),
  z.object({ type: z.literal('reasoning'), text: z.string(), providerOptions }),
  toolCallSchema,
]);
export type ReplyPart = z.infer<typeof replyPartSchema>;

export type Message =
  | { role: 'user'; text: string; images?: Image[] }
  | { role: 'assistant'; parts: ReplyPart[] }
  | { role: 'tool'; toolCallId: string; toolName: string; output: string; failed: boolean };

export function textOf(parts: ReplyPart[]): string {
  return parts
    .flatMap((part) => (part.type === 'text' ? [part.text] : []))
    .join('\n')
    .trim();
}
