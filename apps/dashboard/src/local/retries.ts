import { openMuster, type Environment, localOriginOf } from '@muster/engine';
import { DOLLAR, MusterError, type RunState } from '@muster/events';
import { optionsAskedFor } from '@muster/lifecycle';

export interface Retries {
  /** Gives the new run's id as soon as it is queued. */
  start(state: RunState): Promise<string>;
  ended(): Promise<unknown>;
}

/** Each retry is what `muster run` would do, in this process, until `signal` stops it. */
export function startRetries(env: Environment, signal: AbortSignal): Retries {
  const started = new Map<string, Promise<string>>();
  const running: Promise<unknown>[] = [];

  async function runAgain({ id, spec }: RunState, onStart: (id: string) => void): Promise<void> {
    if (spec.role === 'team')
      throw new MusterError(`Retry a team in a terminal: \`muster team --resume ${id} --retry <role>\`.`);
    const { root, url } = localOriginOf(spec);
    if (url)
      throw new MusterError(
        `This run needs your GitHub token. Retry it in a terminal, with \`--pr ${url}\`.`,
      );
    await using muster = await openMuster({ directory: root, env });
    const { budget, ...options } = optionsAskedFor(spec);
    await muster.run({
      ...options,
      agent: spec.agent.name,
      task: spec.task,
      input: spec.input,
      instructions: spec.instructions,
      budgetUsd: budget && budget / DOLLAR,
      review: spec.policy.review,
      resume: spec.follows && id,
      signal,
      onEvent: ({ runId }) => onStart(runId),
      // The answer comes from the browser, through the log.
      onQuestion: () => new Promise(() => {}),
    });
  }

  return {
    start(state) {
      const known = started.get(state.id);
      if (known) return known;
      const { promise, resolve, reject } = Promise.withResolvers<string>();
      started.set(state.id, promise);
      running.push(
        runAgain(state, resolve).catch((error: unknown) => {
          started.delete(state.id);
          reject(error);
        }),
      );
      return promise;
    },
    ended: () => Promise.all(running),
  };
}
