import { findAgent } from '@muster/engine';
import { MusterError, type RunState } from '@muster/events';
import { optionsAskedFor, runId } from '@muster/lifecycle';
import type { Bot } from '../bot.ts';
import { originOf, type Repo } from '../origin.ts';
import { configurationOf } from '../repository-configuration.ts';
import { pin } from './pin.ts';

/**
 * The same task again, with today's head, agent and settings. A follow-up needs its conversation, so it goes on in
 * that; any other run starts afresh. Each run has one retry, so a second click finds the first one's.
 */
export async function retryRun(
  bot: Bot,
  repo: Repo,
  { id, spec, supersededBy }: RunState,
  by: string,
): Promise<string> {
  const retryId = runId(`retry ${id}`);
  if (await bot.lifecycle.find(retryId)) return retryId;
  if (spec.role === 'team') return bot.lifecycle.retrySpecialist(id, { by, requestId: `retry ${id}` });
  if (spec.follows && supersededBy)
    throw new MusterError(`Run ${supersededBy} has taken over from this one. Retry that.`);

  const origin = originOf(spec);
  const configuration = await configurationOf(bot.engine, bot.app, repo);
  const client = bot.app.client(repo.installation);
  await bot.lifecycle.start(
    {
      id: retryId,
      agent: findAgent(configuration, spec.agent.name),
      task: spec.task,
      input: spec.input,
      requestedBy: by,
      thread: spec.thread,
      policy: configuration.settings.policy,
      options: optionsAskedFor(spec),
      ...(await pin({ ...origin, thread: { ...origin.thread, repo }, client, configuration })),
    },
    spec.follows && id,
  );
  return retryId;
}
