import { z } from 'zod';
import { pipWantsSchema } from './project.ts';

/** What CI had around the step that failed. Folders are relative to the root, and absent for it. */
const ciStepSchema = z.object({
  name: z.string().optional(),
  folder: z.string().optional(),
  /** As the runner prints it, with `{0}` for the script. */
  shell: z.string().optional(),
  /** Plain values only. */
  env: z.record(z.string(), z.string()),
  /** Earlier steps whose output it may need. */
  builds: z.array(z.object({ command: z.string(), folder: z.string().optional() })),
  /** The folders that the job installed or worked in. */
  projects: z.array(z.string()),
  pip: pipWantsSchema.optional(),
  /** The versions that the job set up, such as `{ node: '22' }`. */
  runtimes: z.record(z.string(), z.string()).optional(),
});
export type CiStep = z.infer<typeof ciStepSchema>;

/** A command that may show the failure, and who picked it. */
export const checkSchema = z.object({
  command: z.string(),
  source: z.enum(['ci', 'settings', 'plan', 'failed-first', 'agent']),
  /** The digest of what it printed when it was seen to fail. Red has to resemble it. */
  failure: z.string().optional(),
  /** Where CI ran it, when the job says. */
  platform: z.enum(['linux', 'macos', 'windows']).optional(),
  step: ciStepSchema.optional(),
});
export type Check = z.infer<typeof checkSchema>;

/** One command, run one or more times on clean checkouts of one tree. */
const trialSchema = z.object({
  runs: z.int(),
  failures: z.int(),
  /** From the last failing run, or the last run when none failed. */
  exitCode: z.int(),
  output: z.string(),
  /** It was set-up that failed, and the command never ran. */
  inSetup: z.boolean().optional(),
  /** Says that it ran on another version than CI's. */
  otherRuntime: z.string().optional(),
});
export type Trial = z.infer<typeof trialSchema>;

/** Where a failure that CI reported comes from, found by running its command before the agent starts. */
export const diagnosisSchema = z.object({
  cause: z.enum(['head', 'base', 'mended-base', 'merge', 'flaky', 'platform', 'not-reproduced']),
  check: checkSchema,
  head: z.string(),
  base: z.string(),
  /** The commit to fix: the head, the base, or their merge. */
  commit: z.string(),
  /** The command on `commit`. Absent when it could not be run. */
  trial: trialSchema.optional(),
});
export type Diagnosis = z.infer<typeof diagnosisSchema>;

/** Which commit the agent works on. A flake can be on any of them. */
export function placeOf(diagnosis: Diagnosis | undefined): 'head' | 'base' | 'merge' {
  if (!diagnosis || diagnosis.commit === diagnosis.head) return 'head';
  return diagnosis.commit === diagnosis.base ? 'base' : 'merge';
}

/** The head and the base, when the agent works on their merge, which only Muster's mirror holds. */
export function mergeParents(diagnosis: Diagnosis | undefined): [head: string, base: string] | undefined {
  return diagnosis && placeOf(diagnosis) === 'merge' ? [diagnosis.head, diagnosis.base] : undefined;
}

export const proofSchema = z.object({
  status: z.enum(['proved', 'qualified', 'flaky', 'none']),
  /** Whole sentences: why there is no proof, or what qualifies it. */
  notes: z.array(z.string()),
  commit: z.string(),
  /** The parents of `commit`, when it is a merge that Muster made. */
  mergeOf: z.array(z.string()).optional(),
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
  /** For a line of a merge that Muster made: the parent that has the same file. */
  parent: z.string().optional(),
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

/** The `path:line`s of a report that are not in the code, as it spells them. */
export function missingAmong(citations: Citation[]): string[] {
  return citations.filter(({ foundIn }) => foundIn === 'nowhere').map(({ text }) => text);
}
