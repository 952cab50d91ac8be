import { join } from 'node:path';
import { receiptOf } from '@muster/budget';
import {
  diffOf,
  inputTokensOf,
  objectionsIn,
  type RunEvent as LoggedEvent,
  type RunTree,
} from '@muster/events';
import { artifactFolder } from '../local/artifacts.ts';
import type { RunOptions as LocalRunOptions } from '../local/local-run.ts';
import type { RunEvent, RunResult, Watchers } from './api.ts';

const PUBLIC_EVENTS: Record<RunEvent['type'], true> = {
  subagent_start: true,
  tool_started: true,
  tool_finished: true,
  subagent_step: true,
  model_dropped: true,
  subagent_end: true,
};

export function resultOf(home: string, tree: RunTree): RunResult {
  const { id, spec, result } = tree.state;
  if (!result) throw new Error(`Run ${id} has not ended.`);
  const { status, reason, detail, report, output, costUsd, change, proof, review } = result;
  const used = receiptOf(tree).rows.map(({ tokens }) => tokens);
  return {
    id,
    agent: spec.agent.name,
    status,
    reason,
    detail,
    report,
    output,
    costUsd,
    tokens: {
      input: used.reduce((sum, tokens) => sum + inputTokensOf(tokens), 0),
      output: used.reduce((sum, tokens) => sum + tokens.output, 0),
    },
    change: change && { files: change.files.map(({ path }) => path), diff: diffOf(change) },
    proof: proof && { status: proof.status, command: proof.check?.command, notes: proof.notes },
    review: review && { verdict: review.verdict, objections: objectionsIn(review) },
    transcript: join(artifactFolder(home, id), 'transcript.jsonl'),
    children: tree.children
      .filter(({ state }) => state.result && state.spec.role !== 'reviewer')
      .map((child) => resultOf(home, child)),
  };
}

/** A caller's callbacks as the engine takes them. */
export function listenersOf(watchers: Watchers): Pick<LocalRunOptions, 'onEvent' | 'onQuestion'> {
  return {
    onEvent: (event) => isPublic(event) && watchers.onEvent?.(event),
    onQuestion:
      watchers.onQuestion &&
      (async ({ callId: _id, ...question }) => {
        const answer = await watchers.onQuestion?.(question);
        return typeof answer === 'string' && question.kind === 'question'
          ? { approved: true, text: answer }
          : { approved: answer === true };
      }),
  };
}

function isPublic(event: LoggedEvent): event is Extract<LoggedEvent, Pick<RunEvent, 'type'>> {
  return event.type in PUBLIC_EVENTS;
}
