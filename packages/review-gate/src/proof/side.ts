import type { Check, Trial } from '@muster/events';
import { attempt, type Bench, type Tree } from './attempt.ts';

/** One command on one tree, and all that its runs have shown so far. */
export class Side {
  trial: Trial;
  /** How long the last run took, checkout included. Zero when the trial is from an earlier stage. */
  lastMs = 0;
  readonly bench: Bench;
  readonly #run: () => Promise<Trial>;

  private constructor(bench: Bench, run: () => Promise<Trial>, trial: Trial) {
    this.bench = bench;
    this.#run = run;
    this.trial = trial;
  }

  /** Runs the command once, unless its trial is known already. */
  static async of(bench: Bench, tree: Tree, check: Check, known?: Trial): Promise<Side> {
    const none = { runs: 0, failures: 0, exitCode: 0, output: '' };
    const side = new Side(bench, () => attempt(bench, tree, check), known ?? none);
    if (!known) await side.runAgain();
    return side;
  }

  get passes(): boolean {
    return this.trial.failures === 0;
  }

  get isMixed(): boolean {
    return !this.passes && this.trial.failures < this.trial.runs;
  }

  async runAgain(): Promise<void> {
    const started = performance.now();
    const latest = await this.#run();
    this.lastMs = performance.now() - started;
    const { runs, failures } = this.trial;
    const shown = latest.failures > 0 || failures === 0 ? latest : this.trial;
    this.trial = { ...shown, runs: runs + 1, failures: failures + latest.failures };
  }
}

/** The `least` runs are made past `timeMs`, for as long as the run can spare: a slow suite can be flaky too. */
const ORDINARY = { runs: 5, timeMs: 800, least: 2 };
const SUSPECTED = { runs: 10, timeMs: 30_000, least: 3 };
const SIGNS_OF_FLAKE = /flak[ey]|timed? ?out|ECONNRESET|EADDRINUSE|socket hang up|data race|deadlock/i;

/** Runs the sides in turn for as long as the allowance lasts. Any sign of a flake raises it. */
export async function repeat(sides: Side[], isSuspected = false): Promise<void> {
  const started = performance.now();
  for (;;) {
    const { runs, timeMs, least } = isSuspected || sides.some(looksFlaky) ? SUSPECTED : ORDINARY;
    const due = sides.filter(({ trial }) => trial.runs < runs);
    const roundMs = due.length * Math.max(...sides.map(({ lastMs }) => lastMs));
    const owed = due.filter(({ trial }) => trial.runs < least);
    const allowedMs = Math.max(timeMs, ...owed.map(({ bench }) => bench.spareMs()));
    if (due.length === 0 || performance.now() - started + roundMs > allowedMs) return;
    for (const side of due) await side.runAgain();
  }
}

export function looksFlaky(side: Side): boolean {
  return side.isMixed || (!side.passes && SIGNS_OF_FLAKE.test(side.trial.output));
}
