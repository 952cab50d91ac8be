import { z } from 'zod';
import { messageSchema, repoSchema, threadSchema, topicSchema } from '../origin.ts';

/** What a webhook means to Muster, with nothing else of its payload. */
export const signalSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('message'),
    sender: z.string(),
    thread: threadSchema,
    topic: topicSchema,
    message: messageSchema,
    body: z.string(),
    /** Set when its author edited it. */
    before: z.string().optional(),
  }),
  /** A person changed one of our comments: usually a tick. `after` is absent when they deleted it. */
  z.object({
    kind: z.literal('card-edit'),
    sender: z.string(),
    thread: threadSchema,
    commentId: z.number(),
    before: z.string(),
    after: z.string().optional(),
  }),
  z.object({
    kind: z.literal('button'),
    sender: z.string(),
    repo: repoSchema,
    runId: z.string(),
    action: z.string(),
  }),
  z.object({
    kind: z.literal('label'),
    sender: z.string(),
    thread: threadSchema,
    topic: topicSchema,
    name: z.string(),
  }),
  z.object({ kind: z.literal('failed-check'), thread: threadSchema, name: z.string(), commit: z.string() }),
  /** A pull request has a new head. */
  z.object({ kind: z.literal('head'), thread: threadSchema, head: z.string(), base: z.string() }),
]);

export type Signal = z.infer<typeof signalSchema>;
export type SignalOf<Kind extends Signal['kind']> = Extract<Signal, { kind: Kind }>;
