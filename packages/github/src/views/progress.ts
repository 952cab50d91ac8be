import { formatDollars, tokensOf } from '@muster/budget';
import {
  delegatesOf,
  formatDuration,
  isRoot,
  paragraphs,
  type Phase,
  plural,
  type RunState,
  type RunTree,
  timeUsed,
  totalCost,
} from '@muster/events';
import { callLog, describeCall } from './call-log.ts';
import { code, dotted, fitted, nameOf, quotedBlock } from './markup.ts';

const PHASES: Record<Phase, string> = {
  preparing: 'is reading the thread and preparing a checkout',
  reproducing: 'is reproducing the failure',
  working: 'is thinking',
  merging: 'is merging its changes',
  proving: 'is proving its change',
  reviewing: 'is being reviewed',
};

/** Has no boxes: an edit of ours could wipe out a tick. */
export function progressComment(tree: RunTree): string {
  return fitted((room) => block(tree, room, `run ${code(tree.state.id)} · \`/muster stop\` ends it`));
}

export function currentActivity(state: RunState): string {
  if (state.result) return state.result.reason === 'done' ? 'finished' : `ended (${state.result.reason})`;
  if (state.stoppedBy) return 'is stopping';
  if (state.status === 'queued') return isRoot(state.spec) ? 'is starting' : 'is queued';
  if (state.waitingOn)
    return state.waitingOn === 'person' ? 'is waiting for an answer' : 'is waiting for its specialists';
  if (state.phase === 'preparing' && !isRoot(state.spec)) return 'is preparing a checkout';
  const running = state.calls.findLast((call) => call.target !== undefined && !call.result);
  return running ? `is running ${describeCall(running)}` : PHASES[state.phase];
}

export function costLine(tree: RunTree): string {
  return `${formatDollars(totalCost(tree))} of ${formatDollars(tree.state.spec.ceiling)}`;
}

function block(tree: RunTree, room: number, extra?: string): string {
  const { state } = tree;
  const children = delegatesOf(tree);
  const tokens = Object.values(tokensOf(state)).reduce((sum, count) => sum + count, 0);
  const facts = dotted(
    code(state.spec.model.model),
    plural(state.steps, 'step'),
    formatDuration(timeUsed(tree)),
    plural(tokens, 'token'),
    costLine(tree),
    extra,
  );
  return paragraphs(
    `${state.result ? '' : '⏳ '}${nameOf(state)} ${currentActivity(state)}`,
    !state.result && callLog(state, room / 4),
    ...children
      .slice(-Math.ceil(room / 1000))
      .map((child) => quotedBlock(block(child, room / children.length))),
    `<sub>${facts}</sub>`,
  );
}
