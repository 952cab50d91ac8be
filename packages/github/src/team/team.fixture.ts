import {
  advance,
  type EventBody,
  fold,
  type Roster,
  type RunSpec,
  type RunState,
  type Specialist,
} from '@muster/events';
import { plannerAgent } from '@muster/team-planner';

export function specialist(name: string, fields: Partial<Specialist> = {}): Specialist {
  return {
    name,
    responsibility: `Be ${name}.`,
    agent: { ...plannerAgent, name },
    route: 'fast',
    model: {
      model: 'acme/quick',
      modelChosenBy: 'request',
      thinking: 'off',
      thinkingChosenBy: 'default',
      notes: [],
    },
    ceiling: 1_000_000,
    after: [],
    ...fields,
  };
}

export const ROSTER: Roster = {
  specialists: [
    specialist('mapper'),
    specialist('builder', { after: ['mapper'] }),
    specialist('tester', { after: ['builder'] }),
  ],
  command: 'make test',
  overhead: 500_000,
};

export function log(state: RunState, events: EventBody[]): void {
  for (const body of events) advance(state, { ...body, runId: state.id, seq: state.seq + 1, at: 0 });
}

export function proposedTeam(roster: Roster = ROSTER, task: string = 'Add coupons.'): RunState {
  const spec = { id: 'rteam', role: 'team', task, requestedBy: 'maintainer', ceiling: 5_000_000 } as RunSpec;
  const state = fold([{ type: 'run_queued', spec, runId: spec.id, seq: 1, at: 0 }]);
  log(state, [{ type: 'team_proposed', roster }]);
  return state;
}
