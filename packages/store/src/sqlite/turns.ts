import { isBackground } from '../queue/background.ts';

/**
 * Shares the one connection. SQLite blocks the event loop while it works, so a webhook would wait for all that
 * dozens of jobs have to write. Jobs therefore get one turn for each pass of the loop, and anyone else goes first.
 */
export class Turns {
  readonly #urgent: (() => void)[] = [];
  readonly #patient: (() => void)[] = [];
  #isTaken = false;
  #isScheduled = false;

  take(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    (isBackground() ? this.#patient : this.#urgent).push(resolve);
    this.#handOn();
    return promise;
  }

  release(): void {
    this.#isTaken = false;
    this.#handOn();
  }

  #handOn(): void {
    this.#giveToFirstOf(this.#urgent);
    if (this.#isTaken || this.#isScheduled || this.#patient.length === 0) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#giveToFirstOf(this.#patient);
    });
  }

  #giveToFirstOf(line: (() => void)[]): void {
    if (this.#isTaken || line.length === 0) return;
    this.#isTaken = true;
    line.shift()?.();
  }
}
