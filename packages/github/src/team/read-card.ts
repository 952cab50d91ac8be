import { formatDollars } from '@muster/budget';
import { MusterError, type Revision, type RosterEdit, type RunState, type Specialist } from '@muster/events';
import { parseDollars } from '@muster/registry';
import { fromProse, NOTE_PLACEHOLDER, openCard, REVISE_LABEL, roleParts } from './card.ts';

const REVISION = /<!-- muster:revision:(\d+) -->/;
const COMMENT_MARKER = /^<!-- muster:[\da-f]{16} -->$/;
const BOX_MARKER = /<!-- muster:box:(\w+) -->/;
const BOX = /^[-*+] \[([ xX]?)\] ?/;
const CHANGEABLE = 'Only ticks, limits, responsibilities and the note can be edited.';

/** How a card's text differs from the revision that it was made from. */
export interface Reading {
  revision: Revision;
  edits: RosterEdit[];
  /** Of `accept`, `revise` and `cancel`. */
  ticked: string[];
  note?: string;
}

/** Every line must be accounted for, so that nobody accepts a card which says more than the store does. */
export function readCard(state: RunState, body: string): Reading | { problem: string } {
  const revision = state.team?.revisions[Number(REVISION.exec(body)?.[1]) - 1];
  if (!revision) return { problem: CHANGEABLE };

  const reading: Reading = { revision, edits: [], ticked: [] };
  const lines = linesOf(body);
  try {
    for (const written of linesOf(openCard(state.spec, revision))) {
      const specialist = revision.roster.specialists.find(({ name }) => isLineOf(name, written));
      if (specialist) {
        const line = isLineOf(specialist.name, lines[0] ?? '') ? lines.shift() : undefined;
        reading.edits.push(...readRole(specialist, line));
      } else if (BOX_MARKER.test(written)) readBox(reading, written, lines.shift() ?? '');
      else if (lines.shift() !== written) return { problem: CHANGEABLE };
    }
  } catch (error) {
    if (error instanceof MusterError) return { problem: error.message };
    throw error;
  }
  return lines.length > 0 ? { problem: CHANGEABLE } : reading;
}

/** GitHub's editor changes line endings, and people leave stray spaces. */
export function linesOf(body: string): string[] {
  const lines = body.split(/\r\n?|\n/).map((line) => line.trim());
  return lines.filter((line) => line !== '' && !COMMENT_MARKER.test(line));
}

function isLineOf(role: string, line: string): boolean {
  return BOX.test(line) && line.replace(BOX, '').startsWith(`**${role}**`);
}

/** Deleting a line does what unticking it does. */
function readRole(specialist: Specialist, line: string | undefined): RosterEdit[] {
  const role = specialist.name;
  if (line === undefined || !isTicked(line)) return [{ kind: 'remove', role }];

  const { head, joint, responsibility } = roleParts(specialist);
  const text = `${line.replace(BOX, '')} `;
  const jointAt = text.indexOf(joint, head.length);
  if (!text.startsWith(head) || jointAt === -1) {
    throw new MusterError(
      `On the line of ${role}, only the limit and the words after the dash can be edited. Ask for a revision to change its model, tools or order.`,
    );
  }
  const limit = text.slice(head.length, jointAt);
  const words = text.slice(jointAt + joint.length).trim();
  const edits: RosterEdit[] = [];
  if (limit !== formatDollars(specialist.ceiling))
    edits.push({ kind: 'limit', role, amount: parseDollars(limit) });
  if (words !== responsibility) edits.push({ kind: 'edit', role, text: fromProse(words) });
  return edits;
}

function readBox(reading: Reading, written: string, line: string): void {
  const [, action = ''] = BOX_MARKER.exec(written) ?? [];
  const label = labelOf(line);
  if (action === 'revise' && label.startsWith(REVISE_LABEL)) {
    reading.note = label.slice(REVISE_LABEL.length).replace(NOTE_PLACEHOLDER, '').trim() || undefined;
  } else if (label !== labelOf(written)) throw new MusterError(CHANGEABLE);
  if (isTicked(line)) reading.ticked.push(action);
}

function labelOf(line: string): string {
  return line.replace(BOX, '').replace(BOX_MARKER, '').trim();
}

function isTicked(line: string): boolean {
  return BOX.exec(line)?.[1]?.toLowerCase() === 'x';
}
