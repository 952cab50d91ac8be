import { checkPayload } from '../payloads/checks.ts';
import { announce } from './announce.ts';
import type { Annotation, Check, Conclusion, Repository } from './model.ts';
import { Refusal } from './refusal.ts';

export interface CheckChange {
  name?: string;
  status?: Check['status'];
  conclusion?: Conclusion;
  external_id?: string;
  details_url?: string;
  started_at?: string;
  completed_at?: string;
  output?: { title?: string; summary: string; text?: string; annotations?: Annotation[] };
  actions?: Check['actions'];
}

type NewCheck = Pick<Check, 'app' | 'name' | 'sha' | 'job'>;

export function addCheck(repository: Repository, fields: NewCheck, change: CheckChange): Check {
  const { world, checks } = repository;
  checkConclusion(change);
  const sibling = checks.find((each) => each.app === fields.app && each.sha === fields.sha);
  const check: Check = {
    ...fields,
    repository,
    id: world.nextId(),
    suiteId: fields.job?.run.suiteId ?? sibling?.suiteId ?? world.nextId(),
    status: 'queued',
    conclusion: null,
    externalId: '',
    startedAt: world.timestamp(),
    completedAt: null,
    output: { title: null, summary: null, text: null },
    annotations: [],
    actions: [],
  };
  checks.push(check);
  updateCheck(check, change);
  return check;
}

/** Annotations add up, and a conclusion completes the run. */
export function updateCheck(check: Check, change: CheckChange): void {
  const { repository } = check;
  checkConclusion(change);
  check.name = change.name ?? check.name;
  check.externalId = change.external_id ?? check.externalId;
  check.detailsUrl = change.details_url ?? check.detailsUrl;
  check.startedAt = change.started_at ?? check.startedAt;
  check.actions = change.actions ?? check.actions;
  if (change.output) {
    const { title = check.output.title, summary, text = check.output.text, annotations = [] } = change.output;
    check.output = { title, summary, text };
    check.annotations.push(...annotations);
  }
  if (change.conclusion) {
    check.status = 'completed';
    check.conclusion = change.conclusion;
    check.completedAt = change.completed_at ?? repository.world.timestamp();
    const sender = repository.world.account(`${check.app}[bot]`);
    announce(repository, 'check_run', sender, { action: 'completed', check_run: checkPayload(check) });
  } else if (change.status) {
    Object.assign(check, { status: change.status, conclusion: null, completedAt: null });
  }
}

/** The newest run of each name in each suite, which is all that GitHub lists by default. */
export function latest(checks: Check[]): Check[] {
  return [...new Map(checks.map((check) => [`${check.suiteId} ${check.name}`, check])).values()];
}

function checkConclusion(change: CheckChange): void {
  if ((change.status === 'completed' || change.completed_at) && !change.conclusion) {
    throw new Refusal(422, 'Invalid request. "conclusion" wasn\'t supplied.');
  }
}
