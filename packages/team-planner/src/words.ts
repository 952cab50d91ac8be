import { MusterError } from '@muster/events';

export const LONGEST_RESPONSIBILITY = 500;
const LONGEST_OBJECTIVE = 4000;
const INVISIBLE = /[[\p{Cc}\p{Default_Ignorable_Code_Point}]--[\t\n]]/gv;

/** A specialist is told nothing that the card could not show. */
export function oneVisibleLine(text: string): string {
  return text.replaceAll(INVISIBLE, '').replaceAll(/\s+/g, ' ').trim();
}

export function readObjective(text: string): string {
  const objective = text.replaceAll(INVISIBLE, '').trim();
  if (objective === '') throw new MusterError('Say what the team should do.');
  if (objective.length > LONGEST_OBJECTIVE) {
    throw new MusterError(
      `An objective can have ${LONGEST_OBJECTIVE} characters, and this one has ${objective.length}. Put the detail in the thread or in a file, where the planner will read it.`,
    );
  }
  return objective;
}
