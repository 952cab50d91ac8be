import { z } from 'zod';
import { agentDefinitionSchema } from './agent.ts';
import { type Micros, microsSchema } from './charge.ts';
import type { EventBody, EventOf } from './event.ts';
import { modelChoiceSchema } from './model-choice.ts';
import type { RunState } from './state.ts';

/** Settled in full when it is proposed, so that nothing which changes later can change what was accepted. */
const specialistSchema = z.object({
  name: z.string(),
  responsibility: z.string(),
  agent: agentDefinitionSchema,
  /** The registered agent whose prompt and rules it has. */
  reuses: z.string().optional(),
  /** The tier or model as the planner named it. */
  route: z.string(),
  model: modelChoiceSchema,
  ceiling: microsSchema,
  after: z.array(z.string()),
});
export type Specialist = z.infer<typeof specialistSchema>;

export const rosterSchema = z.object({
  /** Each comes later than all that it is after. */
  specialists: z.array(specialistSchema),
  /** Shows that the job is done. */
  command: z.string(),
  /** What planning has cost, and what is kept for merging and review. */
  overhead: microsSchema,
});
export type Roster = z.infer<typeof rosterSchema>;

export const rosterEditSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('remove'), role: z.string() }),
  z.object({ kind: z.literal('edit'), role: z.string(), text: z.string() }),
  z.object({ kind: z.literal('limit'), role: z.string(), amount: microsSchema }),
]);
export type RosterEdit = z.infer<typeof rosterEditSchema>;

/** One state of a team's card. An edit that is undone makes one too, since someone may have reacted to it. */
export interface Revision {
  /** From 1. */
  number: number;
  roster: Roster;
  cause: EventOf<'team_proposed' | 'team_edited' | 'team_edit_undone'>;
}

export interface TeamState {
  revisions: Revision[];
  /** Requests for a new proposal. The last is open while `isRevising`. */
  notes: EventOf<'team_revision_requested'>[];
  isRevising: boolean;
  acceptance?: { by: string; at: number };
  isExpired: boolean;
  isMended: boolean;
  retries: EventOf<'specialist_retried'>[];
  conflicts: EventOf<'conflict_settled'>[];
}

export type TeamEvent = Extract<
  EventBody,
  { type: `team_${string}` | 'specialist_retried' | 'conflict_settled' }
>;

export function totalOf({ specialists, overhead }: Roster): Micros {
  return specialists.reduce((sum, { ceiling }) => sum + ceiling, overhead);
}

export function latestRevision({ team }: RunState): Revision | undefined {
  return team?.revisions.at(-1);
}

/** The revision that people can edit or accept now. */
export function openRevision(state: RunState): Revision | undefined {
  const { team, result, stoppedBy } = state;
  return team?.acceptance || team?.isRevising || result || stoppedBy ? undefined : latestRevision(state);
}

export function acceptedRoster(state: RunState): Roster | undefined {
  return state.team?.acceptance && latestRevision(state)?.roster;
}

export function recordTeamEvent(state: RunState, event: TeamEvent & { at: number }): void {
  state.team ??= {
    revisions: [],
    notes: [],
    isRevising: false,
    isExpired: false,
    isMended: false,
    retries: [],
    conflicts: [],
  };
  const { team } = state;
  const number = team.revisions.length + 1;
  const roster = latestRevision(state)?.roster;
  switch (event.type) {
    case 'team_proposed':
    case 'team_edited':
      team.revisions.push({ number, roster: event.roster, cause: event });
      team.isRevising = false;
      break;
    case 'team_edit_undone':
      if (roster) team.revisions.push({ number, roster, cause: event });
      break;
    case 'team_revision_requested':
      team.notes.push(event);
      team.isRevising = true;
      break;
    case 'team_accepted':
      team.acceptance = { by: event.by, at: event.at };
      // From here on the ledger holds the team to the total that was on the card.
      if (roster) state.spec = { ...state.spec, ceiling: totalOf(roster) };
      break;
    case 'team_expired':
      team.isExpired = true;
      break;
    case 'team_mended':
      team.isMended = true;
      state.review = undefined;
      break;
    case 'specialist_retried':
      team.retries.push(event);
      break;
    case 'conflict_settled':
      team.conflicts.push(event);
      break;
  }
}
