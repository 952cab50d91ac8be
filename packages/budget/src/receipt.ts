import {
  acceptedRoster,
  changesFiles,
  costOf,
  type Micros,
  objectionsIn,
  type RunState,
  runsOf,
  type RunTree,
  timeUsed,
  totalCost,
  type Usage,
} from '@muster/events';

/** One agent, reviewer or planner, priced at the models that it ran on. */
export interface ReceiptRow {
  id: string;
  agent: string;
  depth: number;
  models: string[];
  steps: number;
  tokens: Usage;
  timeMs: number;
  costMicros: Micros;
  ceilingMicros: Micros;
  /** The part of the cost that is a reservation, because the provider reported no usage. */
  unconfirmedMicros: Micros;
  /** The provider reported more than had been reserved. */
  overran: boolean;
}

export interface Receipt {
  run: string;
  costMicros: Micros;
  ceilingMicros: Micros;
  timeMs: number;
  rows: ReceiptRow[];
  commands: { run: string; command: string; exitCode: number }[];
  denied: { run: string; tool: string; target: string }[];
  /** What keeps the result from being plainly good. Empty for a green receipt. */
  doubts: string[];
}

export function receiptOf(tree: RunTree): Receipt {
  const calls = runsOf(tree).flatMap((state) => state.calls.map((call) => ({ run: state.id, ...call })));
  return {
    run: tree.state.id,
    costMicros: totalCost(tree),
    ceilingMicros: tree.state.spec.ceiling,
    timeMs: timeUsed(tree),
    rows: rowsOf(tree, 0),
    commands: calls.flatMap(({ run, target = '', result }) =>
      result?.exitCode === undefined ? [] : [{ run, command: target, exitCode: result.exitCode }],
    ),
    denied: calls
      .filter(({ result }) => result?.status === 'denied')
      .map(({ run, request, target = '' }) => ({ run, tool: request.toolName, target })),
    doubts: doubtsAbout(tree),
  };
}

export function tokensOf({ charges }: RunState): Usage {
  const sum = (kind: keyof Usage): number => charges.reduce((total, { usage }) => total + usage[kind], 0);
  return {
    fresh: sum('fresh'),
    cacheRead: sum('cacheRead'),
    cacheWrite: sum('cacheWrite'),
    output: sum('output'),
  };
}

function rowsOf(tree: RunTree, depth: number): ReceiptRow[] {
  const { state } = tree;
  // A team calls no model itself, and its ceiling is the receipt's total.
  if (state.spec.role === 'team') return tree.children.flatMap((child) => rowsOf(child, depth));
  const models = [...new Set(state.charges.map((charge) => charge.model))];
  const row: ReceiptRow = {
    id: state.id,
    agent: state.spec.agent.name,
    depth,
    models: models.length > 0 ? models : [state.spec.model.model],
    steps: state.steps,
    tokens: tokensOf(state),
    timeMs: timeUsed(tree),
    costMicros: costOf(state.charges),
    ceilingMicros: state.spec.ceiling,
    unconfirmedMicros: costOf(state.charges.filter((charge) => !charge.confirmed)),
    overran: state.charges.some((charge) => charge.cost > charge.reserved),
  };
  return [row, ...tree.children.flatMap((child) => rowsOf(child, depth + 1))];
}

function doubtsAbout({ state, children }: RunTree): string[] {
  const { result } = state;
  if (!result) return ['not finished'];
  const isProved = result.proof?.status === 'proved';
  // A team's own ending counts each specialist's last attempt, so one that was retried is no doubt.
  const helpers = state.team ? [] : children.filter((child) => child.state.spec.role !== 'reviewer');
  const hasWriters = acceptedRoster(state)?.specialists.some(({ agent }) => changesFiles(agent));
  const doubts = {
    [`ended by ${result.reason}`]: result.reason !== 'done',
    [result.proof?.status === 'none' ? 'no proof' : `${result.proof?.status} proof`]:
      result.change && result.proof && !isProved,
    'still failing': !result.change && isLeftFailing(state),
    'no change was made': hasWriters && !result.change,
    'the reviewer objects': objectionsIn(result.review).length > 0,
    'files held back': result.held.length > 0,
    'cites lines that do not exist': result.citations.some(({ foundIn }) => foundIn === 'nowhere'),
    'quotes that were not found': result.quotes?.some(({ status }) => status !== 'found'),
    'a child did not complete': helpers.some((child) => child.state.status !== 'completed'),
  };
  return Object.keys(doubts).filter((doubt) => doubts[doubt]);
}

/** CI's failure was not mended, or some command was failing when it was last run. */
function isLeftFailing({ diagnosis, calls, proof }: RunState): boolean {
  if (proof?.after?.failures) return true;
  const lastExitCodes = new Map(calls.map(({ target, result }) => [target, result?.exitCode ?? 0]));
  return diagnosis !== undefined || [...lastExitCodes.values()].some((exitCode) => exitCode !== 0);
}
