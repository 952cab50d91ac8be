import { type Change, type EventBody, fold, type RunSpec, type ToolResult } from '@muster/events';
import { storedSpec } from './stores.ts';

export const STARTED: EventBody = {
  type: 'subagent_start',
  agent: 'debugger',
  model: 'openai/test',
  system: '',
  tools: [],
  commit: 'a1b2c3d',
  checks: [],
  gaps: [],
};

/** The state of a run with these events, a second apart. */
export function runWith(bodies: EventBody[], changes: Partial<RunSpec> = {}) {
  const log: EventBody[] = [{ type: 'run_queued', spec: storedSpec('r1', changes) }, ...bodies];
  return fold(log.map((body, index) => ({ ...body, runId: 'r1', seq: index + 1, at: index * 1000 })));
}

export interface Step extends Partial<ToolResult> {
  tool: string;
  target: string;
  /** The workspace's change once the call has ended. */
  leaves?: Change;
}

/** The events of a run's steps from its first, with one call in each. */
export function stepsOf(steps: Step[]): EventBody[] {
  return steps.flatMap(({ tool, target, leaves, ...result }, index): EventBody[] => {
    const callId = `${index + 1}.1`;
    const request = { type: 'tool-call', toolCallId: 'same', toolName: tool, input: { target } } as const;
    return [
      { type: 'model_replied', parts: [request], inputTokens: 0, truncated: false },
      { type: 'tool_started', callId, tool, target },
      { type: 'tool_finished', callId, status: 'done', output: '', outcome: '', ...result },
      ...(leaves ? [{ type: 'workspace_saved', change: leaves } as const] : []),
    ];
  });
}

export function changeOf(diff: string, paths = ['a.js']): Change {
  return {
    base: 'a1b2c3d',
    patch: Buffer.from(diff).toString('base64'),
    files: paths.map((path) => ({ path, status: 'modified', added: 1, removed: 1, binary: false })),
  };
}
