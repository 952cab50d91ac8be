import { changesFiles, type RunSpec, type RunState, untrusted } from '@muster/events';
import type { Briefing } from '@muster/lifecycle';
import type { Repository } from '@muster/workspace';
import type { Client } from '../client.ts';
import { type Origin, originOf } from '../origin.ts';
import { describeConversation } from './conversation.ts';
import { describeDiff } from './diff.ts';
import { describeFailures, findFailures, gapsIn } from './failures.ts';
import { describeNamedLines } from './named-lines.ts';
import { findScreenshots, mayHoldImages } from './screenshots.ts';

const HOW_TO_COMMENT =
  'To raise a problem on changed lines, start a list item of your report with path:line or path:first-last. A ```suggestion block in it offers a replacement for those lines.';

export interface BriefingRequest {
  client: Client;
  repository: Repository;
  spec: RunSpec;
  origin: Origin;
  previous: RunState | undefined;
}

/** What a colleague would read before starting. Each part that saves the model a turn pays for itself. */
export async function brief({
  client,
  repository,
  spec,
  origin,
  previous,
}: BriefingRequest): Promise<Briefing> {
  const { commit, base } = spec.source;
  const told = previous?.start && previous;
  const isSameCode = told?.spec.source.commit === commit;
  const [conversation, diff, ci] = await Promise.all([
    describeConversation(client, origin, told && originOf(told.spec).message.writtenAt),
    base && !isSameCode ? describeDiff(repository, base, commit) : undefined,
    base ? findFailures(client, origin.thread.repo, commit) : undefined,
  ]);

  const checks = ci?.failures.flatMap(({ check }) => check ?? []) ?? [];
  const hasNewFailures = !isSameCode || told.start?.checks.length !== checks.length;
  const failures = ci && hasNewFailures ? describeFailures(ci) : undefined;
  const illustrated = [...(mayHoldImages(spec.task) ? [origin.message] : []), ...conversation.illustrated];
  const [lines, screenshots] = await Promise.all([
    failures && describeNamedLines(repository, commit, failures),
    findScreenshots(client, origin, illustrated),
  ]);
  const mayComment = diff && !changesFiles(spec.agent) && !origin.thread.inlineRoot;
  return {
    text: [conversation.text, diff, mayComment && HOW_TO_COMMENT, failures, lines, describeHunk(origin)]
      .filter(Boolean)
      .join('\n\n'),
    images: screenshots.images,
    gaps: [...(ci ? gapsIn(ci) : []), ...screenshots.gaps],
    checks,
    mergedWith: ci?.failures.find(({ mergedWith }) => mergedWith)?.mergedWith,
  };
}

function describeHunk({ message: { hunk } }: Origin): string | undefined {
  if (!hunk) return undefined;
  const tail = hunk.diff.split('\n').slice(-40).join('\n');
  return `## The task is a review comment on ${hunk.path}${hunk.line ? `:${hunk.line}` : ''}\n\n${untrusted(tail)}`;
}
