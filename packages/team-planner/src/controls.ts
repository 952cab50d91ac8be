import {
  type EventBody,
  MusterError,
  openRevision,
  type Roster,
  type RosterEdit,
  type RunState,
} from '@muster/events';
import { applyEdit } from './edit.ts';

/** Who asked. A request that is heard twice has the same id, and acts once. */
interface Asked {
  by: string;
  requestId: string;
}

export type TeamControl =
  | { kind: 'accept'; revision: number; by: string }
  /** With a `note`, the edited roster then goes back to the planner. A faulty edit `onCard` is undone, not thrown. */
  | ({ kind: 'change'; edits: RosterEdit[]; note?: string; onCard?: boolean } & Asked)
  | ({ kind: 'undo'; reason: string } & Asked)
  | { kind: 'cancel'; by: string }
  | { kind: 'expire' };

/** What a control adds to a team's log: nothing once the proposal is closed, or for a revision that has been replaced. */
export function eventsFor(state: RunState, control: TeamControl): EventBody[] {
  const open = openRevision(state);
  if (!open || ('requestId' in control && wasHeard(state, control.requestId))) return [];
  switch (control.kind) {
    case 'accept':
      return control.revision === open.number
        ? [{ type: 'team_accepted', revision: open.number, by: control.by }]
        : [];
    case 'change':
      return changeEvents(open.roster, control);
    case 'undo':
      return [undone(control, control.reason)];
    case 'cancel':
      return [{ type: 'stop_requested', by: control.by }];
    case 'expire':
      return [{ type: 'team_expired' }, { type: 'stop_requested', by: 'Muster' }];
  }
}

function changeEvents(before: Roster, control: TeamControl & { kind: 'change' }): EventBody[] {
  const { edits, note, onCard, by, requestId } = control;
  let roster: Roster;
  try {
    roster = edits.reduce(applyEdit, before);
  } catch (error) {
    if (onCard && error instanceof MusterError) return [undone(control, error.message)];
    throw error;
  }
  const edited: EventBody = { type: 'team_edited', roster, edits, by, requestId };
  if (note === undefined) return [edited];
  return [...(edits.length > 0 ? [edited] : []), { type: 'team_revision_requested', note, by, requestId }];
}

function undone({ by, requestId }: Asked, reason: string): EventBody {
  return { type: 'team_edit_undone', reason, by, requestId };
}

function wasHeard({ team }: RunState, requestId: string): boolean {
  const requests = [...(team?.revisions.map(({ cause }) => cause) ?? []), ...(team?.notes ?? [])];
  return requests.some((request) => 'requestId' in request && request.requestId === requestId);
}
