import type { Log } from './database.ts';

type Listener = (subject: string) => void;

/** A listener that throws harms neither the others nor the writer. */
export class Watchers {
  readonly #listeners = new Set<Listener>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  get any(): boolean {
    return this.#listeners.size > 0;
  }

  add(listener: Listener): Disposable {
    this.#listeners.add(listener);
    return { [Symbol.dispose]: () => this.#listeners.delete(listener) };
  }

  tell(subject: string): void {
    for (const listener of this.#listeners) {
      try {
        listener(subject);
      } catch (error) {
        this.#log(`A watcher of ${subject} failed.`, error);
      }
    }
  }
}
