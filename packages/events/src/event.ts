import { z } from 'zod';
import { changeSchema, heldFileSchema } from './change.ts';
import { chargeSchema } from './charge.ts';
import { checkSchema, citationSchema, diagnosisSchema, proofSchema, reviewSchema } from './evidence.ts';
import { imageSchema, replyPartSchema } from './message.ts';
import { pictureSchema } from './picture.ts';
import { setupReportSchema } from './project.ts';
import { quoteSchema } from './quote.ts';
import { runSpecSchema } from './spec.ts';
import { rosterEditSchema, rosterSchema } from './team.ts';

const reasonSchema = z.enum(['done', 'cost-limit', 'time-limit', 'step-limit', 'loop', 'stopped', 'error']);
export type Reason = z.infer<typeof reasonSchema>;

const phaseSchema = z.enum(['preparing', 'reproducing', 'working', 'merging', 'proving', 'reviewing']);
export type Phase = z.infer<typeof phaseSchema>;

export const decisionSchema = z.enum(['apply', 'keep', 'discard']);
export type Decision = z.infer<typeof decisionSchema>;

export const questionSchema = z.object({
  callId: z.string(),
  /** `approval` takes yes or no; `question` takes words. */
  kind: z.enum(['approval', 'question']),
  text: z.string(),
  /** The command or path that needs approving. */
  target: z.string().optional(),
  options: z.array(z.string()).optional(),
});
export type Question = z.infer<typeof questionSchema>;

const answerSchema = z.object({
  by: z.string(),
  approved: z.boolean(),
  text: z.string().optional(),
  /** Of the message that gave it. Handled again, that message must not answer the next question too. */
  requestId: z.string().optional(),
});
export type Answer = z.infer<typeof answerSchema>;

const toolResultSchema = z.object({
  status: z.enum(['done', 'failed', 'denied']),
  /** What the model reads. */
  output: z.string(),
  /** A few words for people, such as "120 lines" or "exit 1". */
  outcome: z.string(),
  exitCode: z.int().optional(),
  diff: z.string().optional(),
  /** Shown to the model after the output. */
  images: z.array(imageSchema).optional(),
  pictures: z.array(pictureSchema).optional(),
  /** The subjects of earlier pictures that are no longer to be shown. */
  withdrawn: z.array(z.string()).optional(),
  /** The addresses of the web page whose text the output is: as asked for, and after redirects. */
  pages: z.array(z.string()).optional(),
});
export type ToolResult = z.infer<typeof toolResultSchema>;

const resultSchema = z.object({
  status: z.enum(['completed', 'failed', 'cancelled']),
  reason: reasonSchema,
  /** For any reason but `done`: the cause and the next step. */
  detail: z.string().optional(),
  report: z.string(),
  /** The report's value, for an agent that declares an `output`. */
  output: z.json().optional(),
  /** This run and everything that it started. */
  costUsd: z.number(),
  citations: z.array(citationSchema),
  quotes: z.array(quoteSchema).optional(),
  change: changeSchema.optional(),
  held: z.array(heldFileSchema),
  /** The held-back files' own patch, so that work is not lost. */
  heldChange: changeSchema.optional(),
  proof: proofSchema.optional(),
  review: reviewSchema.optional(),
});
export type RunResult = z.infer<typeof resultSchema>;

function event<Type extends string, Shape extends z.ZodRawShape>(
  type: Type,
  shape: Shape,
): z.ZodObject<{ type: z.ZodLiteral<Type> } & Shape> {
  return z.object({ type: z.literal(type), ...shape });
}

export const eventBodySchema = z.discriminatedUnion('type', [
  event('run_queued', { spec: runSpecSchema }),
  /** A worker took the run: at first, after a wait, or after another worker died. */
  event('run_claimed', {}),
  event('run_waiting', { on: z.enum(['person', 'children', 'worker']), delayMs: z.number().optional() }),
  event('phase_started', { phase: phaseSchema }),
  event('setup_finished', { setup: setupReportSchema }),
  event('failure_diagnosed', { diagnosis: diagnosisSchema }),
  event('subagent_start', {
    agent: z.string(),
    model: z.string(),
    system: z.string(),
    tools: z.array(z.string()),
    /** The commit that the workspace is a checkout of. */
    commit: z.string(),
    checks: z.array(checkSchema),
    /** What the briefing lacks, in sentences for the person who asked. */
    gaps: z.array(z.string()),
  }),
  event('message_added', {
    kind: z.enum(['task', 'steer', 'notice', 'objections']),
    text: z.string(),
    images: z.array(imageSchema).optional(),
  }),
  event('model_charged', { charge: chargeSchema }),
  /** From here on, calls go to the run's `fallback_model`. */
  event('model_dropped', { model: z.string() }),
  event('model_replied', {
    parts: z.array(replyPartSchema),
    /** As the provider counted them; 0 when it did not say. */
    inputTokens: z.int(),
    /** The reply hit its output limit. */
    truncated: z.boolean(),
  }),
  event('tool_started', { callId: z.string(), tool: z.string(), target: z.string() }),
  event('tool_finished', { callId: z.string(), ...toolResultSchema.shape }),
  event('workspace_saved', { change: changeSchema }),
  event('subagent_step', {
    step: z.int(),
    calls: z.array(z.object({ tool: z.string(), target: z.string() })),
  }),
  /** From here on, the output of the conversation's first `blanked` calls is left out. */
  event('transcript_compacted', { blanked: z.int() }),
  /** From here on, this stands for the conversation's first `covered` turns. It had `madeAt` turns then. */
  event('transcript_summarised', { summary: z.string(), covered: z.int(), madeAt: z.int() }),
  /** A limit was reached: the next reply is the report. */
  event('wrap_up_started', { reason: reasonSchema, detail: z.string() }),
  /** The run cannot go on, and ends like this as soon as its children have. */
  event('ending_started', { reason: reasonSchema, detail: z.string().optional() }),
  event('steer_received', { requestId: z.string(), by: z.string(), text: z.string() }),
  event('stop_requested', { by: z.string() }),
  event('question_asked', { question: questionSchema }),
  event('question_answered', { callId: z.string(), answer: answerSchema }),
  event('child_started', {
    childId: z.string(),
    callId: z.string(),
    /** It can change files. */
    writes: z.boolean().optional(),
  }),
  /** With a `problem`, a revision failed and this is the roster from before it. */
  event('team_proposed', { roster: rosterSchema, problem: z.string().optional() }),
  event('team_edited', {
    roster: rosterSchema,
    edits: z.array(rosterEditSchema),
    by: z.string(),
    requestId: z.string(),
  }),
  event('team_edit_undone', { reason: z.string(), by: z.string(), requestId: z.string() }),
  event('team_revision_requested', { note: z.string(), by: z.string(), requestId: z.string() }),
  event('team_accepted', { revision: z.int(), by: z.string() }),
  event('team_expired', {}),
  event('specialist_retried', { role: z.string(), by: z.string(), requestId: z.string() }),
  /** An agent has had its one try at merging the change of `role` with the others'. */
  event('conflict_settled', {
    callId: z.string(),
    role: z.string(),
    paths: z.array(z.string()),
    isResolved: z.boolean(),
    /** The role that needed both sides, and so cannot start. */
    blocks: z.string().optional(),
  }),
  /** An agent has had its one try at the reviewer's objections to the merged change. */
  event('team_mended', {}),
  event('proof_finished', { proof: proofSchema }),
  event('review_finished', { review: reviewSchema }),
  event('subagent_end', resultSchema.shape),
  /** A follow-up took over, so this run's controls no longer act. */
  event('run_superseded', { by: z.string() }),
  event('decision_made', { decision: decisionSchema, by: z.string(), requestId: z.string().optional() }),
  event('decision_carried_out', {
    /** The commit or pull request that Apply made. */
    commit: z.string().optional(),
    pullRequest: z.int().optional(),
    /** Set when the head had moved: the proof on the new one. */
    proof: proofSchema.optional(),
  }),
  /** The decision is open again. */
  event('decision_failed', { problem: z.string() }),
]);

export type EventBody = z.infer<typeof eventBodySchema>;

/** `seq` counts from 1 within a run; `at` is milliseconds since 1970. */
export type RunEvent = EventBody & { runId: string; seq: number; at: number };

export type EventOf<Type extends EventBody['type']> = Extract<EventBody, { type: Type }>;

export type RunStatus = 'queued' | 'running' | 'waiting' | RunResult['status'];

export const UNFINISHED: RunStatus[] = ['queued', 'running', 'waiting'];

/** The status that an event puts its run in, if it changes it. */
export function statusAfter(body: EventBody): RunStatus | undefined {
  if (body.type === 'run_queued') return 'queued';
  if (body.type === 'run_claimed') return 'running';
  if (body.type === 'run_waiting') return body.on === 'worker' ? 'queued' : 'waiting';
  return body.type === 'subagent_end' ? body.status : undefined;
}
