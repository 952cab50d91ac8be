import { formatDollars } from '@muster/budget';
import { listed, MusterError, type Roster, type RosterEdit, type Specialist } from '@muster/events';
import { CENT, wholeCents } from './allowance.ts';
import { LONGEST_RESPONSIBILITY, oneVisibleLine } from './words.ts';

/** No edit can raise the total or add a power. One that cannot be made throws a `MusterError`. */
export function applyEdit(roster: Roster, edit: RosterEdit): Roster {
  const target = roster.specialists.find(({ name }) => name === edit.role);
  if (!target) {
    const names = roster.specialists.map(({ name }) => name);
    throw new MusterError(`The team has no role called ${edit.role}. It has ${listed(names)}.`);
  }
  if (edit.kind === 'remove') return { ...roster, specialists: without(roster.specialists, target) };

  const changed = edit.kind === 'edit' ? reworded(target, edit.text) : limited(target, edit.amount);
  return { ...roster, specialists: roster.specialists.map((each) => (each === target ? changed : each)) };
}

/** Of edits that were made to an earlier revision, those that the roster has not already gone past. */
export function newEdits({ specialists }: Roster, edits: RosterEdit[]): RosterEdit[] {
  return edits.filter((edit) => {
    const target = specialists.find(({ name }) => name === edit.role);
    if (!target || edit.kind === 'remove') return target !== undefined;
    if (edit.kind === 'limit') return wholeCents(edit.amount) !== target.ceiling;
    return oneVisibleLine(edit.text) !== target.responsibility;
  });
}

/** Those that came after it now come after whatever it did. */
function without(specialists: Specialist[], removed: Specialist): Specialist[] {
  if (specialists.length === 1)
    throw new MusterError('A team needs at least one specialist. Cancel it instead.');
  return specialists
    .filter((specialist) => specialist !== removed)
    .map((specialist) => {
      const after = specialist.after.flatMap((name) => (name === removed.name ? removed.after : [name]));
      return { ...specialist, after: [...new Set(after)] };
    });
}

function reworded(specialist: Specialist, text: string): Specialist {
  const responsibility = oneVisibleLine(text);
  if (responsibility === '' || responsibility.length > LONGEST_RESPONSIBILITY) {
    throw new MusterError(
      `The responsibility of ${specialist.name} needs 1 to ${LONGEST_RESPONSIBILITY} characters, and that has ${responsibility.length}.`,
    );
  }
  return { ...specialist, responsibility };
}

function limited(specialist: Specialist, amount: number): Specialist {
  const { name, ceiling } = specialist;
  if (amount > ceiling) {
    throw new MusterError(
      `A limit can be lowered but never raised, and that of ${name} is ${formatDollars(ceiling)}. Ask for a revision if it needs more.`,
    );
  }
  if (amount < CENT)
    throw new MusterError(`The least limit is ${formatDollars(CENT)}. Remove ${name} instead.`);
  return { ...specialist, ceiling: wholeCents(amount) };
}
