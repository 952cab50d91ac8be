import { formatDollars } from '@muster/budget';
import {
  type Change,
  clip,
  describeChange,
  missingAmong,
  objectionsIn,
  readableDiffOf,
  type RunState,
  summariseProof,
  toMicros,
  type ToolResult,
} from '@muster/events';
import type { AgentOutcome } from './delegation.ts';
import { PAGE_LENGTH } from '../shared/page.ts';
import { joinLines } from '../shared/wording.ts';

const MAX_PATHS = 40;

/** A child's report, followed by what Muster knows of its work and the child cannot be trusted to say. */
export function childReport({ child, merged }: AgentOutcome): ToolResult {
  const { report = '', reason, costUsd = 0 } = child.result ?? {};
  const conflicts = merged?.conflicts ?? [];
  const output = joinLines(
    reason !== 'done' && `[${child.spec.agent.name} did not finish. ${child.result?.detail ?? ''}]`,
    child.result?.output === undefined ? clip(report, PAGE_LENGTH) : report,
    merged && `[Merged into your files, ${describeChange(merged.change)}: ${pathsOf(merged.change)}]`,
    conflicts.length > 0 &&
      `[It conflicts with other work in ${conflicts.join(', ')}. Resolve the <<<<<<< markers there before you finish.]`,
    ...evidenceOf(child),
  );
  const ending = reason === 'done' ? 'finished' : reason;
  return {
    status: reason === 'done' ? 'done' : 'failed',
    output,
    outcome: `${conflicts.length > 0 ? 'conflicts' : ending}, ${formatDollars(toMicros(costUsd))}`,
    diff: merged && clip(readableDiffOf(merged.change), PAGE_LENGTH),
  };
}

function pathsOf({ files }: Change): string {
  const paths = files.slice(0, MAX_PATHS).map(({ path }) => path);
  return `${paths.join(', ')}${files.length > MAX_PATHS ? ', …' : ''}`;
}

function evidenceOf({ result }: RunState): (string | undefined)[] {
  const { proof, review, citations = [] } = result ?? {};
  const missing = missingAmong(citations);
  return [
    proof && `[${summariseProof(proof)}]`,
    missing.length > 0 ? `[Cited, but not in the code: ${missing.join(', ')}]` : undefined,
    ...objectionsIn(review).map((objection) => `[Its reviewer objects: ${objection}]`),
  ];
}
