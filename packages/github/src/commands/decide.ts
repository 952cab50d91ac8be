import { type Decision, isUndecided, MusterError } from '@muster/events';
import { type Request, runsNamed } from './request.ts';

export async function decideByCommand(
  { bot, thread, sender }: Request,
  { kind, target }: { kind: Decision; target?: string },
): Promise<void> {
  const runs = (await runsNamed(bot, thread, target)).filter(({ result }) => result?.change);
  const [latest] = runs;
  // The same command again, as when its delivery is retried, must not fall through to an older change.
  if (latest?.decision?.kind === kind) return;

  const open = runs.filter(isUndecided);
  if (open.length > 1) {
    const choices = open.map(({ id, spec }) => `\`/muster ${kind} ${id}\` (${spec.agent.name})`);
    throw new MusterError(`More than one change is waiting. Say which: ${choices.join(', ')}.`);
  }
  if (open[0] && (await bot.lifecycle.decide(open[0].id, kind, sender))) return;
  throw new MusterError(
    latest
      ? 'That change has already been decided on, or a follow-up has replaced it.'
      : `There is no change here to ${kind}.`,
  );
}
