import { styleText } from 'node:util';
import { formatDollars } from '@muster/budget';
import { localOriginOf } from '@muster/engine';
import { diffOf, type Phase, type RunEvent, type RunSpec, type ToolResult } from '@muster/events';
import { dim, plainLine } from '../terminal.ts';

const PHASES: Partial<Record<Phase, string>> = {
  reproducing: 'Reproducing the failure…',
  merging: 'Merging…',
  proving: 'Proving the change…',
  reviewing: 'Reviewing…',
};

type Print = (line: string) => void;
type Listener = (event: RunEvent) => void;

export function jsonLines(print: Print): Listener {
  return exceptReviewers((event) => {
    const diff = event.type === 'subagent_end' && event.change ? diffOf(event.change) : undefined;
    print(JSON.stringify(diff ? { ...event, diff } : event));
  });
}

/** A line a call, with each child's indented under its parent's. */
export function stepLines(print: Print, wantsInPlace: boolean): Listener {
  const calls = new Map<string, { tool: string; target: string }>();
  return exceptReviewers((event, spec) => {
    const say = (line: string): void => print(`${'  '.repeat(spec.ancestors.length)}${line}`);
    if (event.type === 'run_queued') {
      say(
        `${styleText('bold', spec.agent.name)} ${dim(`${spec.model.model} · up to ${formatDollars(spec.ceiling)} · run ${spec.id}`)}`,
      );
      for (const note of spec.model.notes) say(dim(plainLine(note, 200)));
      if (wantsInPlace && !localOriginOf(spec).inPlace)
        say('Another run holds this checkout, so this one works in a copy.');
    } else if (event.type === 'tool_started') {
      calls.set(`${spec.id} ${event.callId}`, event);
    } else if (event.type === 'tool_finished') {
      const { tool = '', target = '' } = calls.get(`${spec.id} ${event.callId}`) ?? {};
      say(`${spec.ancestors.length > 0 ? dim(`${spec.agent.name} `) : ''}${callLine(tool, target, event)}`);
    } else if (event.type === 'phase_started' && PHASES[event.phase]) {
      say(dim(PHASES[event.phase] ?? ''));
    }
  });
}

export function callLine(tool: string, target: string, { status, outcome }: ToolResult): string {
  const mark = status === 'done' ? styleText('green', '✓') : styleText('red', '✗');
  return `${mark} ${plainLine(tool, 20).padEnd(5)} ${plainLine(target, 80)} ${dim(plainLine(outcome, 80))}`;
}

/** A review is told by its verdict, in the log of the run that it judged. */
function exceptReviewers(listener: (event: RunEvent, spec: RunSpec) => void): Listener {
  const specs = new Map<string, RunSpec>();
  return (event) => {
    if (event.type === 'run_queued') specs.set(event.runId, event.spec);
    const spec = specs.get(event.runId);
    if (spec && spec.role !== 'reviewer') listener(event, spec);
  };
}
