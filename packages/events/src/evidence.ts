import { z } from 'zod';

/** A command that may show the failure, and who picked it. */
export const checkSchema = z.object({
  command: z.string(),
  source: z.enum(['ci', 'settings', 'plan', 'failed-first', 'agent']),
  /** The digest of what it printed when it was seen to fail. Red has to resemble it. */
  failure: z.string().optional(),
  /** Where CI ran it, when the job says. */
  platform: z.enum(['linux', 'macos', 'windows']).optional(),
});
export type Check = z.infer<typeof checkSchema>;

/** One command, run one or more times on clean checkouts of one tree. */
const trialSchema = z.object({
  runs: z.int(),
  failures: z.int(),
  /** From the last failing run, or the last run when none failed. */
  exitCode: z.int(),
  output: z.string(),
});
export type Trial = z.infer<typeof trialSchema>;

/** Where a failure that CI reported comes from, found by running its command before the agent starts. */
export const diagnosisSchema = z.object({
  cause: z.enum(['head', 'base', 'merge', 'flaky', 'platform', 'not-reproduced']),
  check: checkSchema,
  head: z.string(),
  base: z.string(),
  /** The commit to fix: the head, the base, or their merge. */
  commit: z.string(),
  /** The command on `commit`. Absent when it could not be run. */
  trial: trialSchema.optional(),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

export const proofSchema = z.object({
  status: z.enum(['proved', 'qualified', 'flaky', 'none']),
  /** Whole sentences: why there is no proof, or what qualifies it. */
  notes: z.array(z.string()),
  commit: z.string(),
  check: checkSchema.optional(),
  /** New test files that the red side was given too, for a bug that no test showed. */
  addedTests: z.array(z.string()),
  before: trialSchema.optional(),
  after: trialSchema.optional(),
});
export type Proof = z.infer<typeof proofSchema>;

/** A `path:line` in a report, checked against git. */
export const citationSchema = z.object({
  /** As the report spells it. */
  text: z.string(),
  path: z.string(),
  line: z.int(),
  endLine: z.int().optional(),
  /** `change` is a line that only exists with the run's change. */
  foundIn: z.enum(['commit', 'change', 'nowhere']),
});
export type Citation = z.infer<typeof citationSchema>;

export const reviewSchema = z.discriminatedUnion('verdict', [
  z.object({ verdict: z.literal('approved'), model: z.string(), objections: z.array(z.string()) }),
  z.object({
    verdict: z.literal('rewritten'),
    model: z.string(),
    objections: z.array(z.string()),
    report: z.string(),
    original: z.string(),
  }),
  z.object({ verdict: z.literal('not-reviewed'), reason: z.string() }),
]);
export type Review = z.infer<typeof reviewSchema>;
