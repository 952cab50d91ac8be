import { formatDollars } from '@muster/budget';
import { openMuster } from '@muster/engine';
import { type Decision, isUndecided, totalCost } from '@muster/events';
import { columns, plainLine, print } from '../terminal.ts';
import { decisionNote, resultView } from '../views/result.ts';
import { callLine } from '../views/steps.ts';

const RUNS_LISTED = 30;

export async function listRuns(): Promise<void> {
  await using muster = await openMuster();
  const rows = (await muster.runs(RUNS_LISTED)).map((tree) => {
    const { id, spec, status, queuedAt, decision } = tree.state;
    const change = decision?.kind ?? (isUndecided(tree.state) ? 'undecided' : '');
    const when = new Date(queuedAt).toLocaleString('sv').slice(0, 16);
    return [
      id,
      when,
      spec.agent.name,
      status,
      formatDollars(totalCost(tree)),
      change,
      plainLine(spec.task, 50),
    ];
  });
  print(
    rows.length > 0
      ? columns([['RUN', 'STARTED', 'AGENT', 'STATUS', 'COST', 'CHANGE', 'TASK'], ...rows])
      : 'No runs yet.',
  );
}

export async function show(id: string): Promise<void> {
  await using muster = await openMuster();
  const tree = await muster.show(id);
  for (const { request, target = '', result } of tree.state.calls) {
    if (result) print(callLine(request.toolName, target, result));
  }
  print(`\n${resultView(tree, { home: muster.home, isWhole: true })}`);
}

export async function decide(id: string, decision: Decision): Promise<void> {
  await using muster = await openMuster();
  const { state } = await muster.show(id);
  await muster.decide(id, decision);
  print(decisionNote(state, decision));
  if (state.decision?.outcome && state.decision.kind === 'keep')
    print(`The branch that you kept is still there: git branch -D ${state.spec.branch}`);
}
