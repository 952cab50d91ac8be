import type { Change, Check, Diagnosis } from '@muster/events';
import type { Bench } from './attempt.ts';
import { Side } from './side.ts';

/** The runs behind one proof. Each command is first run on each tree only once, whoever asks. */
export class Experiment {
  readonly #sides = new Map<string, Side>();
  readonly #bench: Bench;
  readonly #change: Change;
  readonly #diagnosis?: Diagnosis;

  constructor(bench: Bench, change: Change, diagnosis?: Diagnosis) {
    this.#bench = bench;
    this.#change = change;
    this.#diagnosis = diagnosis?.commit === change.base ? diagnosis : undefined;
  }

  /** The diagnosis, when it ran this check on the commit that the change is for. */
  diagnosisOf(check: Check): Diagnosis | undefined {
    const diagnosis = this.#diagnosis;
    return diagnosis && keyOf(diagnosis.check) === keyOf(check) ? diagnosis : undefined;
  }

  without(check: Check): Promise<Side> {
    return this.withOnly([], check);
  }

  with(check: Check): Promise<Side> {
    return this.withOnly(
      this.#change.files.map(({ path }) => path),
      check,
    );
  }

  async withOnly(paths: string[], check: Check): Promise<Side> {
    const key = JSON.stringify([keyOf(check), paths]);
    const side = this.#sides.get(key) ?? (await this.#open(paths, check));
    this.#sides.set(key, side);
    return side;
  }

  async #open(paths: string[], check: Check): Promise<Side> {
    const commit = this.#change.base;
    if (paths.length === 0) return Side.of(this.#bench, { commit }, check, this.diagnosisOf(check)?.trial);
    const isWhole = paths.length === this.#change.files.length;
    const change = isWhole ? this.#change : await this.#bench.repository.select(this.#change, paths);
    return Side.of(this.#bench, { commit, change }, check);
  }
}

function keyOf({ command, step }: Check): string {
  return JSON.stringify([command, step]);
}
