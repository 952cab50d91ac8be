import { hash } from 'node:crypto';
import { openRevision, type Revision, type RunState } from '@muster/events';
import { newEdits, type TeamControl } from '@muster/team-planner';
import type { LiveComment, Reaction } from '../inbox/live-comments.ts';
import { newlyTicked } from '../views/boxes.ts';
import { openCard } from './card.ts';
import { linesOf, readCard, type Reading } from './read-card.ts';

/** How long a tick on Accept waits for the webhook that says whose it is. */
const TICK_PATIENCE_MS = 20_000;

/** One edit, as its webhook told of it. */
export interface HeardEdit {
  before: string;
  after: string;
  by: string;
}

interface Evidence {
  live: LiveComment;
  /** Those of its editor and reactors who may command Muster. */
  permitted: Set<string>;
  heard?: HeardEdit;
  now: number;
}

/**
 * What a card, as GitHub has it this moment, asks for. Edits are read from its text, so it does not matter
 * which webhooks were late, repeated or lost.
 */
export function judgeCard(state: RunState, evidence: Evidence): TeamControl | undefined {
  const { body, editor } = evidence.live;
  const open = openRevision(state);
  if (!open) return undefined;
  if (editor !== undefined) return judgeEdit(state, open, editor, evidence);
  // Otherwise our own write of the latest revision has yet to land.
  return textOf(body) === textOf(openCard(state.spec, open)) ? judgeReactions(open, evidence) : undefined;
}

/** GitHub's times are whole seconds, so a reaction in the same second as a change may have come before it. */
export function freshReactions({ reactions, editedAt = -Infinity }: LiveComment): Reaction[] {
  return reactions.filter(({ at }) => at > editedAt);
}

/** A typed acceptance counts as a reaction would, except that it can be older than the card itself. */
export function withTypedYes(live: LiveComment, login: string, at: number): LiveComment {
  return at > live.createdAt ? { ...live, reactions: [{ login, isYes: true, at }, ...live.reactions] } : live;
}

/**
 * A write of ours can land on top of an edit, and then only its webhook tells of it. Removals and lower limits
 * are the same in any order, so those are still taken.
 */
export function judgeOverwrittenEdit(
  state: RunState,
  { before, after, by }: HeardEdit,
): TeamControl | undefined {
  const open = openRevision(state);
  const [earlier, reading] = [readCard(state, before), readCard(state, after)];
  if (!open || 'problem' in earlier || 'problem' in reading || isReplaced(state, reading.revision))
    return undefined;

  const known = new Set(earlier.edits.map((edit) => JSON.stringify(edit)));
  const edits = newEdits(open.roster, reading.edits).filter((edit) => {
    const ceiling = open.roster.specialists.find(({ name }) => name === edit.role)?.ceiling ?? 0;
    const takesAway = edit.kind === 'remove' || (edit.kind === 'limit' && edit.amount < ceiling);
    return takesAway && !known.has(JSON.stringify(edit));
  });
  return edits.length > 0
    ? { kind: 'change', edits, onCard: true, by, requestId: requestIdOf(after) }
    : undefined;
}

/** When people disagree, the no is heard first. */
function judgeReactions(open: Revision, { live, permitted }: Evidence): TeamControl | undefined {
  const votes = freshReactions(live).filter(({ login }) => permitted.has(login));
  const vote = votes.find(({ isYes }) => !isYes) ?? votes[0];
  if (!vote) return undefined;
  return vote.isYes
    ? { kind: 'accept', revision: open.number, by: vote.login }
    : { kind: 'cancel', by: vote.login };
}

function judgeEdit(state: RunState, open: Revision, by: string, evidence: Evidence): TeamControl | undefined {
  const { live, permitted, now } = evidence;
  const asked = { by, requestId: requestIdOf(live.body) };
  const undo = (reason: string): TeamControl => ({ kind: 'undo', reason, ...asked });
  if (!permitted.has(by)) return undo('They may not command Muster in this repository.');

  const reading = readCard(state, live.body);
  if ('problem' in reading) return undo(reading.problem);
  const { revision, edits, ticked, note } = reading;
  if (ticked.includes('cancel')) return { kind: 'cancel', by };
  if (isReplaced(state, revision)) return undo('It was made to an earlier proposal.');
  if (ticked.includes('revise') && !note && edits.length === 0)
    return undo('A revision needs a note. Write it beside the box, or type `/muster revise <note>`.');
  if (!isPlainYes(reading))
    return { kind: 'change', edits: newEdits(open.roster, edits), note, onCard: true, ...asked };

  if (revision !== open) return undo('The team had changed by the time Accept was ticked.');
  if (isEditorsOwnTick(evidence)) return { kind: 'accept', revision: open.number, by };
  const isOverdue = now - (live.editedAt ?? 0) > TICK_PATIENCE_MS;
  return (
    judgeReactions(open, evidence) ??
    (isOverdue ? undo('GitHub did not say who ticked Accept. Tick it again.') : undefined)
  );
}

/** The box may have been ticked by someone else, on a different team, before the last editor put that back. */
function isEditorsOwnTick({ live, heard }: Evidence): boolean {
  if (!heard || heard.by !== live.editor || textOf(heard.after) !== textOf(live.body)) return false;
  return newlyTicked(heard.before, heard.after).includes('accept');
}

/** Beside any other change, a tick on Accept is not one: the total and the order have not been shown yet. */
function isPlainYes({ ticked, edits, note }: Reading): boolean {
  return ticked.join() === 'accept' && edits.length === 0 && note === undefined;
}

function isReplaced({ team }: RunState, { number }: Revision): boolean {
  return team?.revisions.slice(number).some(({ cause }) => cause.type === 'team_proposed') ?? false;
}

function requestIdOf(body: string): string {
  return `card/${hash('sha256', textOf(body))}`;
}

function textOf(body: string): string {
  return linesOf(body).join('\n');
}
