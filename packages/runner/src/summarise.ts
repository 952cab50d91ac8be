import { clip, type RunState, textOf, type Turn } from '@muster/events';
import type { Runtime } from './runtime.ts';
import { summaryIn } from './transcript.ts';

const LONGEST_INPUT = 500;
const LONGEST_OUTPUT = 1500;

/**
 * Puts a summary in place of all but the newest `keepBytes` of a conversation, for one that is still too long
 * when its tools' output has gone. False when that frees nothing, or no summary can be had.
 */
export async function summariseOlderTurns(
  runtime: Runtime,
  runs: RunState[],
  keepBytes: number,
): Promise<boolean> {
  const turns = runs.flatMap((run) => run.turns);
  const before = summaryIn(runs);
  let kept = 0;
  const overflow = turns.findLastIndex((turn) => (kept += sizeOf(turn)) > keepBytes);
  // The newest turn is what the model has to answer, however long it is.
  const covered = Math.min(overflow + 1, turns.length - 1);

  const older = turns.slice(before?.covered ?? 0, covered);
  if (!older.some((turn) => turn.type === 'model_replied')) return false;
  const text = [before && `Summary of what came before:\n${before.summary}`, ...older.map(describeTurn)];
  const summary = await runtime.summarise(`summary-${covered}`, text.filter(Boolean).join('\n\n'));
  if (summary === undefined) return false;
  await runtime.journal.append({ type: 'transcript_summarised', summary, covered, madeAt: turns.length });
  return true;
}

function sizeOf(turn: Turn): number {
  return turn.type === 'message_added' ? turn.text.length : JSON.stringify(turn.parts).length;
}

function describeTurn(turn: Turn): string {
  if (turn.type === 'message_added') return `To the agent:\n${turn.text}`;
  const calls = turn.calls.map(({ request, result }) => {
    const input = clip(JSON.stringify(request.input), LONGEST_INPUT);
    return `It called ${request.toolName} ${input}, and got:\n${clip(result?.output ?? '', LONGEST_OUTPUT)}`;
  });
  return [`The agent:\n${textOf(turn.parts)}`, ...calls].join('\n');
}
