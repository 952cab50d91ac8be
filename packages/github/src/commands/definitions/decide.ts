import { type Decision, isUndecided, MusterError } from '@muster/events';
import type { Definition } from '../definition.ts';
import { optionalTarget, type Targeted } from '../grammar/operands.ts';
import { askedBefore, type Request, runsNamed } from '../request.ts';

export const apply: Definition<'apply', Targeted> = {
  word: 'apply',
  operands: optionalTarget,
  help: 'commit a change',
  handle: decide,
};

export const keep: Definition<'keep', Targeted> = {
  word: 'keep',
  operands: optionalTarget,
  help: 'leave a change on its branch',
  handle: decide,
};

export const discard: Definition<'discard', Targeted> = {
  word: 'discard',
  operands: optionalTarget,
  help: 'throw a change away',
  handle: decide,
};

async function decide(
  { bot, thread, sender, key, message }: Request,
  { kind, target }: { kind: Decision; target?: string },
): Promise<void> {
  const runs = (await runsNamed(bot, thread, target))
    .filter(askedBefore(message))
    .filter(({ result }) => result?.change);
  // The same command again, as when its delivery is retried, must not fall through to an older change.
  if (runs.some(({ decision }) => decision?.requestId === key)) return;

  const open = runs.filter((state) => isUndecided(state) && state.decision?.kind !== kind);
  if (open.length > 1) {
    const choices = open.map(({ id, spec }) => `\`/muster ${kind} ${id}\` (${spec.agent.name})`);
    throw new MusterError(`More than one change is waiting. Say which: ${choices.join(', ')}.`);
  }
  if (open[0] && (await bot.lifecycle.decide(open[0].id, kind, sender, key))) return;
  throw new MusterError(
    runs.length > 0
      ? 'That change has already been decided on, or a follow-up has replaced it.'
      : `There is no change here to ${kind}.`,
  );
}
