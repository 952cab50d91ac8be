import type { Repository } from '@muster/workspace';
import { parseDocument } from 'yaml';
import { z } from 'zod';

const LARGEST_FILE = 512 * 1024;
export const EXPRESSION = /\$\{\{[^]*?\}\}/;

const text = z.string().optional().catch(undefined);
const env = z.record(z.string(), z.coerce.string()).catch({});
const place = z.object({ 'working-directory': text });
const defaults = z.object({ run: place }).optional().catch(undefined);
const stepSchema = place.extend({
  name: text,
  run: text,
  if: text,
  env,
  'continue-on-error': z.unknown().optional(),
});
const serviceSchema = z.object({ image: z.string(), env, ports: z.array(z.coerce.string()).catch([]) });
const jobSchema = z.object({
  name: text,
  'runs-on': z.unknown().optional(),
  environment: z.unknown().optional(),
  services: z.record(z.string(), serviceSchema).catch({}),
  env,
  defaults,
  strategy: z
    .object({ matrix: z.record(z.string(), z.array(z.unknown()).catch([])) })
    .optional()
    .catch(undefined),
  steps: z.array(stepSchema).catch([]),
});
const triggers = z
  .union([
    z.array(z.string()),
    z.string().transform((name) => [name]),
    z.record(z.string(), z.unknown()).transform(Object.keys),
  ])
  .catch([]);
const workflowSchema = z.object({ on: triggers, env, defaults, jobs: z.record(z.string(), jobSchema) });

/** What a workflow says of a `run` step, and its log does not. */
export interface DeclaredStep {
  name?: string;
  directory?: string;
  /** Only the values that are written out. */
  env: Record<string, string>;
  mayFail: boolean;
  /** It passes on the outcome of other jobs. */
  isSummary: boolean;
}

export interface WorkflowJob extends z.infer<typeof jobSchema> {
  path: string;
  id: string;
  triggers: string[];
}

/** A workflow that cannot be read is passed over: GitHub did not run it either. */
export async function readWorkflowJobs(repository: Repository, commit: string): Promise<WorkflowJob[]> {
  const files = await repository.readFiles(commit, ['.github/workflows'], LARGEST_FILE);
  return files.flatMap(({ path, content }) => {
    const workflow = /\.ya?ml$/.test(path) ? parseWorkflow(new TextDecoder().decode(content)) : undefined;
    return Object.entries(workflow?.jobs ?? {}).map(([id, job]) => ({
      ...job,
      path,
      id,
      triggers: workflow?.on ?? [],
      env: { ...workflow?.env, ...job.env },
      defaults: job.defaults?.run['working-directory'] ? job.defaults : workflow?.defaults,
    }));
  });
}

/** The jobs that best fit a check's name and the scripts in its log. More than one is a tie. */
export function jobsLike(jobs: WorkflowJob[], name: string, scripts: string[]): WorkflowJob[] {
  const scores = jobs.map((job) => {
    const matched = declaredSteps(job, name, scripts).filter(Boolean).length;
    return matched > 0 && isNamed(job, name) ? scripts.length + matched : matched;
  });
  const best = Math.max(1, ...scores);
  return jobs.filter((_, index) => scores[index] === best);
}

/** For each script in turn, the step that it came from. Those of a composite action have none. */
export function declaredSteps(
  job: WorkflowJob,
  name: string,
  scripts: string[],
): (DeclaredStep | undefined)[] {
  let next = 0;
  return scripts.map((script) => {
    const index = job.steps.findIndex(({ run }, at) => at >= next && run !== undefined && fits(run, script));
    const step = job.steps[index];
    if (!step) return undefined;
    next = index + 1;
    const directory = step['working-directory'] ?? job.defaults?.run['working-directory'];
    const variables = Object.entries({ ...job.env, ...step.env });
    return {
      name: step.name && !EXPRESSION.test(step.name) ? step.name : undefined,
      directory: directory && resolve(directory, job, name),
      env: Object.fromEntries(variables.filter(([, value]) => !EXPRESSION.test(value))),
      mayFail: step['continue-on-error'] === true,
      isSummary: /\bneeds(?:\.[\w*-]+\.result|\))/.test(JSON.stringify(step)),
    };
  });
}

function parseWorkflow(source: string): z.infer<typeof workflowSchema> | undefined {
  try {
    return workflowSchema.parse(parseDocument(source).toJS());
  } catch {
    return undefined;
  }
}

/** A matrix adds its values to a job's name, and a reusable workflow puts its caller's first. */
function isNamed(job: WorkflowJob, name: string): boolean {
  const own = name.split(' / ').at(-1) ?? name;
  return [name, own, own.replace(/ \(.*/, '')].some((shown) => fits(job.name ?? job.id, shown));
}

/** Whether a template gives this text, whatever its expressions came to. */
function fits(template: string, filled: string): boolean {
  const squeeze = (words: string): string => words.replaceAll(/\s/g, '');
  const [first = '', ...others] = template.split(EXPRESSION).map(squeeze);
  const whole = squeeze(filled);
  if (others.length === 0 || !whole.startsWith(first)) return whole === first;
  let from = first.length;
  for (const part of others) {
    const at = whole.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return whole.endsWith(others.at(-1) ?? '');
}

/** Fills in the expressions that a folder's name usually has. A matrix value is known by the job's name. */
function resolve(directory: string, job: WorkflowJob, name: string): string {
  const matrix = job.strategy?.matrix ?? {};
  return directory.replaceAll(/\$\{\{\s*([\w.-]+)\s*\}\}/g, (expression, reference: string) => {
    const [context, key = ''] = reference.split('.');
    if (reference === 'github.workspace') return '.';
    if (context === 'env') return job.env[key] ?? expression;
    const included = (matrix.include ?? []).map((entry) => env.parse(entry)[key]);
    const values = context === 'matrix' ? [...(matrix[key] ?? []), ...included] : [];
    const named = values.filter((value) => typeof value === 'string').filter((value) => name.includes(value));
    return named.toSorted((first, second) => second.length - first.length)[0] ?? expression;
  });
}
