import { changesFiles, listed, paragraphs, type RunSpec, untrusted } from '@muster/events';
import type { Briefing, BriefingOrder } from '@muster/lifecycle';
import type { Repository } from '@muster/workspace';
import type { Client } from '../client.ts';
import { type Origin, originOf } from '../origin.ts';
import { describeConversation } from './conversation.ts';
import { describeDiff } from './diff.ts';
import { describeFailures, findFailures, gapsIn } from './failures.ts';
import { describeNamedLines } from './named-lines.ts';
import { findScreenshots, mayHoldImages } from './screenshots.ts';
import { bytesOf, EMPTY } from './section.ts';
import { readWorkflowJobs, type WorkflowJob } from './workflows.ts';

const HOW_TO_COMMENT =
  'To raise a problem on changed lines, start a list item of your report with path:line or path:first-last. A ```suggestion block in it offers a replacement for those lines.';

/** The most of the room that each may take. The diff has what they leave. */
const SHARES = { failures: 0.45, conversation: 0.3, lines: 0.15 };
const AMPLE_ROOM = 60_000;
/** What a provider may count for one screenshot. */
const IMAGE_TOKENS = 6500;

export interface BriefingRequest extends BriefingOrder {
  client: Client;
  repository: Repository;
  spec: RunSpec;
  origin: Origin;
}

/** What a colleague would read before starting. Each part that saves the model a turn pays for itself. */
export async function brief(request: BriefingRequest): Promise<Briefing> {
  const { client, repository, spec, origin, previous, room } = request;
  const { commit: head, base } = spec.source;
  const told = previous?.start && previous;
  const [conversation, ci] = await Promise.all([
    describeConversation(
      client,
      origin,
      { room: room * SHARES.conversation, summarise: request.summarise },
      told && originOf(told.spec).message.writtenAt,
    ),
    base
      ? findFailures(
          { client, repo: origin.thread.repo, workflowJobs: workflowsOf(repository, [head, base]) },
          head,
        )
      : undefined,
  ]);

  const checks = ci?.failures.flatMap(({ check }) => check ?? []) ?? [];
  const mergedWith = ci?.failures.find((failure) => failure.mergedWith)?.mergedWith;
  const illustrated = [...(mayHoldImages(spec.task) ? [origin.message] : []), ...conversation.illustrated];
  const [diagnosis, screenshots] = await Promise.all([
    request.reproduce({ checks, mergedWith }),
    findScreenshots(client, origin, illustrated),
  ]);

  const commit = diagnosis?.commit ?? head;
  const isSameCode = told?.start?.commit === commit && told.spec.source.commit === head;
  const hasNewFailures = !isSameCode || told.start?.checks.length !== checks.length;
  const failures = ci && hasNewFailures ? describeFailures(ci, room * SHARES.failures) : EMPTY;
  // CI counted its lines on a merge, and the reproduction on the commit that the agent has.
  const named = [diagnosis?.trial?.failures && diagnosis.trial.output, failures.text]
    .filter(Boolean)
    .join('\n');
  const folder = (diagnosis?.check ?? checks[0])?.step?.folder;
  const lines =
    failures.text &&
    (await describeNamedLines(repository, { commit, failures: named, folder }, room * SHARES.lines));
  const hunk = describeHunk(origin);
  const left = room - bytesOf(conversation.text, failures.text, lines, hunk);
  const diff = base && !isSameCode ? await describeDiff(repository, { head, base, diagnosis }, left) : EMPTY;

  const mayComment = diff.text && !changesFiles(spec.agent) && !origin.thread.inlineRoot;
  const images = screenshots.images.slice(
    0,
    Math.max(0, Math.floor((left - bytesOf(diff.text)) / IMAGE_TOKENS)),
  );
  const cuts = {
    'the thread': conversation.isCut,
    'CI’s logs': failures.isCut,
    'the diff': diff.isCut,
    'the screenshots': images.length < screenshots.images.length,
  };
  return {
    text: paragraphs(conversation.text, diff.text, mayComment && HOW_TO_COMMENT, failures.text, lines, hunk),
    images,
    gaps: [...(ci ? gapsIn(ci) : []), ...screenshots.gaps, ...describeCuts(cuts, room)],
    checks,
  };
}

/** Read once, and only if a job has failed. The base may have a workflow that the head has not got yet. */
function workflowsOf(repository: Repository, commits: string[]): () => Promise<WorkflowJob[]> {
  let jobs: Promise<WorkflowJob[]> | undefined;
  const read = async (): Promise<WorkflowJob[]> => {
    const all = (await Promise.all(commits.map((commit) => readWorkflowJobs(repository, commit)))).flat();
    return [...new Map(all.map((job) => [JSON.stringify(job), job])).values()];
  };
  return () => (jobs ??= read());
}

/** With ample room a cut is the briefing's own choice, and the agent can read the rest. */
function describeCuts(cuts: Record<string, boolean>, room: number): string[] {
  const parts = Object.keys(cuts).filter((part) => cuts[part]);
  if (parts.length === 0 || room >= AMPLE_ROOM) return [];
  const list = listed(parts);
  return [`Some of ${list} was left out of the briefing, to fit this run’s budget and its model’s context.`];
}

function describeHunk({ message: { hunk } }: Origin): string | undefined {
  if (!hunk) return undefined;
  const tail = hunk.diff.split('\n').slice(-40).join('\n');
  return `## The task is a review comment on ${hunk.path}${hunk.line ? `:${hunk.line}` : ''}\n\n${untrusted(tail)}`;
}
