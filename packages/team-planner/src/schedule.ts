import {
  acceptedRoster,
  type Change,
  type Roster,
  type RunState,
  type RunTree,
  type Specialist,
} from '@muster/events';

/** How far one specialist of an accepted team has got. */
export interface Standing {
  specialist: Specialist;
  status: 'waiting' | 'ready' | 'working' | 'done' | 'failed' | 'skipped';
  /** Its latest attempt. */
  run?: RunTree;
  /** The roles that it waits for, or whose failure it was skipped for. */
  heldBy: string[];
}

/** Keeps the given order wherever it can. `stuck` are in a cycle, or behind one. */
export function inDependencyOrder(specialists: Specialist[]): { ordered: Specialist[]; stuck: string[] } {
  const ordered: Specialist[] = [];
  const left = [...specialists];
  for (;;) {
    const next = left.findIndex(({ after }) => !left.some(({ name }) => after.includes(name)));
    if (next === -1) return { ordered, stuck: left.map(({ name }) => name) };
    ordered.push(...left.splice(next, 1));
  }
}

/** The roles that a role comes after, directly or through others, in the roster's order. */
export function ancestorsOf({ specialists }: Roster, role: string): string[] {
  const found = new Set([role]);
  for (const { name, after } of specialists.toReversed()) {
    if (found.has(name)) for (const other of after) found.add(other);
  }
  return specialists.map(({ name }) => name).filter((name) => name !== role && found.has(name));
}

/** Names a specialist's latest attempt among its team's children. */
export function attemptId({ team }: RunState, role: string): string {
  const retries = team?.retries.filter((retry) => retry.role === role).length ?? 0;
  return `${role}.${retries + 1}`;
}

export function standingsOf(tree: RunTree): Standing[] {
  const standings: Standing[] = [];
  for (const specialist of acceptedRoster(tree.state)?.specialists ?? []) {
    const before = standings.filter((other) => specialist.after.includes(other.specialist.name));
    standings.push({ specialist, ...progressOf(tree, specialist.name, before) });
  }
  return standings;
}

/** The specialists whose latest attempt has ended with a change, finished or not. Each has a branch of its own. */
export function writersOf(tree: RunTree): { state: RunState; change: Change }[] {
  return standingsOf(tree).flatMap(({ run }) => {
    const change = run?.state.result?.change;
    return run && change ? [{ state: run.state, change }] : [];
  });
}

/** Those to start now, so that no more than `parallel` are at work. */
export function startable(standings: Standing[], parallel: number): Specialist[] {
  const working = standings.filter(({ status }) => status === 'working').length;
  const ready = standings.filter(({ status }) => status === 'ready');
  return ready.slice(0, Math.max(0, parallel - working)).map(({ specialist }) => specialist);
}

function progressOf(
  { state, children }: RunTree,
  role: string,
  before: Standing[],
): Omit<Standing, 'specialist'> {
  const run = children[state.children.findIndex(({ callId }) => callId === attemptId(state, role))];
  if (run && !run.state.result) return { status: 'working', run, heldBy: [] };
  if (run) return { status: run.state.status === 'completed' ? 'done' : 'failed', run, heldBy: [] };

  const lost = before.filter(({ status }) => status === 'failed' || status === 'skipped');
  const meetsConflict = state.team?.conflicts.some(({ blocks }) => blocks === role);
  if (lost.length > 0 || meetsConflict || state.result) return { status: 'skipped', heldBy: namesOf(lost) };

  const unfinished = before.filter(({ status }) => status !== 'done');
  return { status: unfinished.length > 0 ? 'waiting' : 'ready', heldBy: namesOf(unfinished) };
}

function namesOf(standings: Standing[]): string[] {
  return standings.map(({ specialist }) => specialist.name);
}
