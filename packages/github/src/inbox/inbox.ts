import type { JobAttempt } from '@muster/store';
import { type Bot, loginOf } from '../bot.ts';
import { hurryFollowers } from '../ci/follow.ts';
import { isFinal } from '../client.ts';
import { onButton, onCardEdit } from '../commands/on-control.ts';
import { onMessage } from '../commands/on-message.ts';
import { job, waitAskedBy } from '../jobs.ts';
import { repositoryKey, threadKey } from '../origin.ts';
import { isServed } from '../owners.ts';
import { checkConfiguration } from '../publish/configuration-check.ts';
import { onFailedCheck, onLabel } from '../rules/on-event.ts';
import { rememberRepository } from '../upkeep/known-repositories.ts';
import { heedChanges } from './changes.ts';
import { checkedCommit } from './read-occasion.ts';
import { readWebhook } from './read-webhook.ts';
import type { Signal } from './signal.ts';
import { explainFailure, turnAway } from './unhandled.ts';

/** Before this many attempts, a fault is taken for a passing one. */
const ATTEMPTS_BEFORE_SAYING = 3;

export interface Webhook {
  /** The delivery's GUID, which a redelivery repeats. */
  id: string;
  name: string;
  payload: unknown;
}

/** Stores what a webhook means, with the job that will act on it. GitHub is answered only after this. */
export async function receive(bot: Bot, { id, name, payload }: Webhook): Promise<void> {
  const { repo, signals } = readWebhook(name, payload, loginOf(bot.app));
  if (repo) await rememberRepository(bot.engine.store, repo);
  await heedChanges(bot, name, payload);
  const checked = checkedCommit(payload);
  if (repo && checked) await hurryFollowers(bot, repo, checked);
  for (const signal of signals) {
    const line = lineOf(signal);
    const inbox = { ...job('inbox', line), group: repo && repositoryKey(repo) };
    await bot.books.deliveries.add(`${line}/${id}`, { receivedAt: Date.now(), signal }, [inbox]);
  }
  if (bot.app.isRelayed) await bot.books.relayed.set(id, Date.now());
}

/** Signals in one line wait for each other. A push may need a long fetch, so it never stands before a comment. */
function lineOf(signal: Signal): string {
  if (signal.kind === 'button') return signal.runId;
  return signal.kind === 'head' ? `${threadKey(signal.thread)}:head` : threadKey(signal.thread);
}

/** Acts on one thread's deliveries in the order received, so that two comments there never race. */
export async function drainInbox(bot: Bot, attempt: JobAttempt): Promise<void> {
  const { deliveries } = bot.books;
  const stored = await deliveries.list(`${attempt.key}/`);
  const failures: unknown[] = [];
  for (const { key, value } of stored.toSorted(
    (first, second) => first.value.receivedAt - second.value.receivedAt,
  )) {
    if (!value.signal) continue;
    try {
      await act(bot, value.signal, attempt);
    } catch (error) {
      const isLasting = attempt.attempt >= ATTEMPTS_BEFORE_SAYING && waitAskedBy(error) === undefined;
      if (isFinal(error) || isLasting) await explainFailure(bot, value.signal, key, error);
      // One that must be retried does not hold up a stop behind it.
      if (!isFinal(error)) {
        failures.push(error);
        continue;
      }
      bot.app.log.warn({ delivery: key, err: error }, 'A webhook could not be acted on.');
    }
    await deliveries.set(key, { receivedAt: value.receivedAt });
  }
  if (failures.length > 0) throw failures[0];
}

function act(bot: Bot, signal: Signal, { attempt }: JobAttempt): Promise<void> {
  if (!isServed(bot.engine, bot.app, 'thread' in signal ? signal.thread.repo : signal.repo))
    return turnAway(bot, signal);
  switch (signal.kind) {
    case 'message':
      return onMessage(bot, signal, attempt);
    case 'card-edit':
      return onCardEdit(bot, signal);
    case 'button':
      return onButton(bot, signal);
    case 'label':
      return onLabel(bot, signal);
    case 'failed-check':
      return onFailedCheck(bot, signal);
    case 'head':
      return checkConfiguration(bot, signal);
  }
}
