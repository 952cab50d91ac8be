import { MusterError } from '@muster/events';

/** Lets closing wait for work in hand, so nothing writes to a folder that the next run has been given. */
export class Lifetime {
  readonly #closing = new AbortController();
  readonly #busy = new Set<Promise<unknown>>();

  get signal(): AbortSignal {
    return this.#closing.signal;
  }

  async hold<Result>(action: () => Promise<Result>): Promise<Result> {
    this.signal.throwIfAborted();
    const running = action();
    this.#busy.add(running);
    return running.finally(() => this.#busy.delete(running));
  }

  async end(): Promise<void> {
    this.#closing.abort(new MusterError('The workspace has been closed.'));
    await Promise.allSettled(this.#busy);
  }
}
