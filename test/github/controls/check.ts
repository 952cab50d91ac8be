import { checkPayload, checkUrl } from '../payloads/checks.ts';
import { announce } from '../state/announce.ts';
import { addCheck, updateCheck } from '../state/checks.ts';
import { type JobResult, finishJob } from '../state/jobs.ts';
import type { Annotation, Check, CommitStatus, Conclusion, Repository } from '../state/model.ts';
import { type Acting, actor } from './acting.ts';

export interface CheckOptions {
  name: string;
  /** The owning App's slug. Default: `other-ci`. */
  app?: string;
  /** Default: `failure`. */
  conclusion?: Conclusion;
  running?: boolean;
  title?: string;
  summary?: string;
  text?: string;
  annotations?: Annotation[];
}

export type StatusOptions = Pick<CommitStatus, 'context' | 'state' | 'description' | 'targetUrl'>;

export function addOtherCheck(repository: Repository, sha: string, options: CheckOptions): CheckHandle {
  const {
    name,
    app = 'other-ci',
    conclusion = 'failure',
    title = name,
    summary = '',
    text,
    annotations,
  } = options;
  const progress = options.running ? { status: 'in_progress' as const } : { conclusion };
  const output = { title, summary, text, annotations };
  return new CheckHandle(addCheck(repository, { app, name, sha }, { ...progress, output }));
}

export function addStatus({ world, statuses }: Repository, sha: string, options: StatusOptions): void {
  statuses.push({ ...options, sha, id: world.nextId(), createdAt: world.timestamp() });
}

/** A live view of a check run. An Actions job is one too, with the same id. */
export class CheckHandle {
  readonly id: number;
  readonly app: string;
  readonly sha: string;
  readonly #check: Check;

  constructor(check: Check) {
    this.#check = check;
    this.id = check.id;
    this.app = check.app;
    this.sha = check.sha;
  }

  get name(): string {
    return this.#check.name;
  }

  get url(): string {
    return checkUrl(this.#check);
  }

  get status(): Check['status'] {
    return this.#check.status;
  }

  get conclusion(): Conclusion | null {
    return this.#check.conclusion;
  }

  get externalId(): string {
    return this.#check.externalId;
  }

  get output(): Check['output'] {
    return this.#check.output;
  }

  get annotations(): Annotation[] {
    return this.#check.annotations;
  }

  get actions(): Check['actions'] {
    return this.#check.actions;
  }

  /** An Actions job's workflow run. */
  get runId(): number | undefined {
    return this.#check.job?.run.id;
  }

  /** Presses a button, by its label or identifier. Only a completed run shows any. */
  press(button: string, acting?: Acting): void {
    const { repository } = this.#check;
    const shown = this.status === 'completed' ? this.actions : [];
    const action = shown.find(({ label, identifier }) => label === button || identifier === button);
    if (!action) {
      const labels = shown.map(({ label }) => label).join(', ') || 'none';
      throw new Error(`"${this.name}" (${this.status}) has no button "${button}". Its buttons: ${labels}.`);
    }
    announce(repository, 'check_run', actor(repository, acting), {
      action: 'requested_action',
      check_run: checkPayload(this.#check),
      requested_action: { identifier: action.identifier },
    });
  }

  /** Completes a running job or check. */
  finish(result: JobResult = {}): void {
    if (this.#check.job) finishJob(this.#check, result);
    else updateCheck(this.#check, { conclusion: result.conclusion ?? 'failure' });
  }

  expireLog(): void {
    if (!this.#check.job) throw new Error(`"${this.name}" is not an Actions job, so it has no log.`);
    this.#check.job.logExpired = true;
  }
}
