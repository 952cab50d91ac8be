import { eventsFor, type TeamControl } from '@muster/team-planner';
import { runJob, stopJob } from '../jobs.ts';
import { amend } from '../logs.ts';
import type { Services } from '../services.ts';

/** Of any number of racing controls, each meets the proposal as the one before it left it. */
export function controlTeam(services: Services, id: string, control: TeamControl): Promise<boolean> {
  return amend(services, id, (state) => {
    const events = eventsFor(state, control);
    const jobs = events.flatMap(({ type }) => {
      if (type === 'stop_requested') return state.status === 'running' ? [] : [stopJob(state.spec)];
      return type === 'team_accepted' || type === 'team_revision_requested' ? [runJob(id, state.spec)] : [];
    });
    return events.length > 0 ? { events, jobs } : undefined;
  });
}
