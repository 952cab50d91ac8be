import type { RunState } from '@muster/events';
import type { Bot } from '../bot.ts';
import type { Origin } from '../origin.ts';
import { configurationOf } from '../repository-configuration.ts';
import { commitMessage, RUN_TRAILER } from '../views/commit-message.ts';

export interface Wording {
  message: string;
  trailers: string[];
  /** Adds a sign-off in the name that GitHub gives the commit's author. */
  signOffAsAuthor: boolean;
}

/** What a run's commits say, by the settings that it was started under. */
export async function wordingOf(
  { engine, app }: Bot,
  state: RunState,
  { thread, configCommit }: Origin,
): Promise<Wording> {
  const { settings } = await configurationOf(engine, app, thread.repo, configCommit);
  const { template, signOff } = settings.commit;
  return {
    message: commitMessage(state, template),
    trailers: [
      `${RUN_TRAILER}: ${state.id}`,
      ...(typeof signOff === 'string' ? [`Signed-off-by: ${signOff}`] : []),
    ],
    signOffAsAuthor: signOff === true,
  };
}
