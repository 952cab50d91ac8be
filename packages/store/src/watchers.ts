import type { Log } from './database.ts';

type Listener = (runId: string) => void;

/** Those who watch runs. One that throws harms neither the others nor the writer. */
export class Watchers {
  readonly #listeners = new Set<Listener>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  get any(): boolean {
    return this.#listeners.size > 0;
  }

  add(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  tell(runId: string): void {
    for (const listener of this.#listeners) {
      try {
        listener(runId);
      } catch (error) {
        this.#log(`A watcher of run ${runId} failed.`, error);
      }
    }
  }
}
