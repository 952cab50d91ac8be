import { proofSchema } from '@muster/events';
import type { Records, Store } from '@muster/store';
import { z } from 'zod';
import { ciOutcomeSchema } from './ci/outcome.ts';
import { signalSchema } from './inbox/signal.ts';
import { repoSchema, threadSchema } from './origin.ts';

const commentSchema = z.object({
  posted: z.object({ id: z.number(), nodeId: z.string(), url: z.string() }).optional(),
  /** A create was sent, and its reply may have been lost. */
  attempted: z.boolean().optional(),
  /** Of the body that was last written. */
  hash: z.string().optional(),
  writtenAt: z.number().optional(),
  /** How often someone else has changed it. Each time, our body is written again. */
  tamperings: z.number().optional(),
});

/** Which run one of our comments shows, and whether it is one of its questions or its team's roster. */
const cardSchema = z.object({
  key: z.string(),
  runId: z.string(),
  callId: z.string().optional(),
  isRoster: z.boolean().optional(),
});
export type Card = z.infer<typeof cardSchema>;

const picturesSchema = z.object({
  commit: z.string(),
  /** With the names of their files. */
  exhibits: z.array(z.object({ subject: z.string(), before: z.string().optional(), latest: z.string() })),
  omitted: z.number(),
});

const publicationSchema = z.object({
  /** The commit that holds the change on the run's branch, or why there is none. */
  branch: z.object({ commit: z.string().optional(), problem: z.string().optional() }).optional(),
  receipt: z
    .object({ id: z.number().optional(), url: z.string().optional(), hash: z.string().optional() })
    .optional(),
  /** The commit that holds the run's pictures, or why there is none. */
  pictures: z.union([picturesSchema, z.object({ problem: z.string() }), z.literal('expired')]).optional(),
  /** How many inline comments it has on the pull request. */
  inlineComments: z.number().optional(),
  /** The commit that Apply made, saved before any branch is moved to it. */
  applying: z.object({ commit: z.string(), proof: proofSchema.optional() }).optional(),
  /** The commit whose real CI is followed, after Apply or a rerun. It has no outcome until there is one to tell. */
  ci: z
    .object({
      commit: z.string(),
      since: z.number(),
      beingRerun: z.array(z.number()),
      outcome: ciOutcomeSchema.optional(),
    })
    .optional(),
  rerun: z.object({ by: z.string(), problem: z.string().optional() }).optional(),
});
export type Publication = z.infer<typeof publicationSchema>;

/** Why a repository is out of the App's reach, and whether its code has been removed yet. */
const departureSchema = z.object({ reason: z.enum(['suspended', 'removed']), isCleared: z.boolean() });
export type Departure = z.infer<typeof departureSchema>;

const uploadSchema = z.object({
  sha: z.string(),
  /** A commit's, as GitHub chose it. */
  author: z.object({ name: z.string(), email: z.string() }).optional(),
});
export type Upload = z.infer<typeof uploadSchema>;

const schemas = {
  /** By conversation, then delivery id. A handled one stays, without its signal, so that a repeat is known. */
  deliveries: z.object({ receivedAt: z.number(), signal: signalSchema.optional() }),
  /** When each webhook came through the relay, by delivery id. */
  relayed: z.number(),
  /** How far GitHub's list of deliveries has been read, and when each that is still missing was first sent. */
  catchUp: z.object({ seenUntil: z.number(), firstMissed: z.record(z.string(), z.number()) }),
  /** The latest name of each repository, by id. */
  repositories: repoSchema,
  /** By repository id. */
  departures: departureSchema,
  /** The jobs that are set aside. */
  troubles: z.object({ kind: z.string(), key: z.string(), since: z.number(), problem: z.string() }),
  /** The ids of git objects that GitHub has lately been sent, by a hash of the request. */
  uploads: uploadSchema,
  /** Until when a write that was never answered could still take effect, by its subject. */
  inFlight: z.number(),
  comments: commentSchema,
  /** By comment id, and by marker for as long as the id may be unknown. */
  cards: cardSchema,
  /** Cards whose reactions are polled, by installation and then comment key. */
  watched: z.object({
    card: cardSchema,
    thread: threadSchema,
    nodeId: z.string(),
    revision: z.number().optional(),
    since: z.number(),
  }),
  /** How each installation's cards have been polled lately. */
  paces: z.object({ sweptAt: z.number(), quickPolls: z.array(z.number()) }),
  replies: z.object({ thread: threadSchema, body: z.string(), isRefusal: z.boolean() }),
  publications: publicationSchema,
  /** The runs that follow CI, by repository, commit and run. */
  followed: z.string(),
  /** The commits that we put on each run branch. Any other tip is someone's work. */
  branches: z.array(z.string()),
  /** When each installation's recent writes were made. */
  allowances: z.object({ writes: z.array(z.number()), pausedUntil: z.number() }),
};

/** What the GitHub side keeps beside the runs themselves. */
export type Books = { [Name in keyof typeof schemas]: Records<z.infer<(typeof schemas)[Name]>> };

export function openBooks(store: Store): Books {
  const books = Object.entries(schemas).map(([name, schema]) => [name, store.records<unknown>(name, schema)]);
  return Object.fromEntries(books) as Books;
}
