import { stripVTControlCharacters } from 'node:util';
import { Digester } from '@muster/digest';
import type { Check } from '@muster/events';

const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /;
/** The runner echoes each line of a step's script in this colour. */
const SCRIPT_COLOUR = '\u001B[36;1m';
const STEP_MARK = '##[group]Run ';
const ACTION = /^(?:\S+@\S+|\.\/\S*|docker:\/\/\S+)$/;
/** An input of `setup-node` and its like, as a matrix filled it in. */
const RUNTIME = /^ {2}(node|python|java)-version: v?(\d+(?:\.\d+)*)(?:\.x)*$/;
const AFTER_THE_STEPS = /^(?:Post job cleanup\.|Cleaning up orphan processes)$/;
/** Other errors in a script's output are annotations, which a step that passes may make too. */
const SCRIPT_FAILED =
  /^##\[error\](?:Process completed with exit code|The operation was canceled|.* has timed out)/;

export interface LogStep {
  title: string;
  /** Empty for an action. */
  script: string;
  shell?: string;
  env: Record<string, string>;
  hasFailed: boolean;
  /** Let go once it is known that neither this step nor the next one failed. */
  output?: Digester;
}

/** Takes an Actions job's log a line at a time, and divides it into its steps. */
export class JobLog {
  /** The base commit, when the job checked out a merge. */
  mergedWith?: string;
  platform: Check['platform'];
  /** Where the runner put the repository. Absent when the job never checked it out. */
  checkout?: string;
  runtimes?: Record<string, string>;
  #step = stepCalled('Set up job');
  readonly steps: LogStep[] = [this.#step];
  /** A line that opens either a step or a group of the step's own, which only the next line tells. */
  #opening?: string;
  #section?: 'header' | 'env';
  #variable = '';

  read(raw: string): void {
    const line = raw.replace(TIMESTAMP, '');
    if (this.#opening !== undefined) {
      const title = this.#opening.slice(STEP_MARK.length);
      if (line.startsWith(SCRIPT_COLOUR) || ACTION.test(title)) {
        this.#begin(title);
        this.#section = 'header';
      } else this.#readOutput(this.#opening);
      this.#opening = undefined;
    }

    if (line.startsWith(STEP_MARK)) this.#opening = line;
    else if (this.#section) this.#readHeader(line);
    else if (AFTER_THE_STEPS.test(line)) this.#begin('Clean up');
    else this.#readOutput(line);
  }

  #begin(title: string): void {
    const earlier = this.steps.at(-2);
    if (earlier && !earlier.hasFailed && !this.#step.hasFailed) earlier.output = undefined;
    this.#step = stepCalled(title);
    this.steps.push(this.#step);
  }

  #readHeader(line: string): void {
    const step = this.#step;
    if (line.startsWith('##[endgroup]')) {
      step.script = step.script.trim();
      this.#section = undefined;
    } else if (this.#section === 'env') {
      const [, name, value = ''] = /^ {2}([\w.-]+): ?(.*)/.exec(line) ?? [];
      if (name) step.env[(this.#variable = name)] = value;
      else step.env[this.#variable] += `\n${line}`;
    } else if (line.startsWith(SCRIPT_COLOUR)) step.script += `${stripVTControlCharacters(line)}\n`;
    else if (line.startsWith('shell: ')) step.shell = line.slice('shell: '.length);
    else if (line === 'env:') this.#section = 'env';
    else {
      const [, runtime, version] = RUNTIME.exec(line) ?? [];
      if (runtime && version) this.runtimes = { ...this.runtimes, [runtime]: version };
    }
  }

  #readOutput(line: string): void {
    const step = this.#step;
    step.output?.write(`${line}\n`);
    if (line.startsWith('##[error]')) step.hasFailed ||= !step.script || SCRIPT_FAILED.test(line);
    if (step.script) return;

    this.mergedWith ??= /^HEAD is now at \w+ Merge \w{40} into (\w{40})/.exec(line)?.[1];
    this.checkout ??= /^Working directory is '(.+)'$/.exec(line)?.[1];
    this.platform ??= platformOf(/^Image: (.+)/.exec(line)?.[1] ?? this.checkout);
  }
}

function stepCalled(title: string): LogStep {
  return { title, script: '', env: {}, hasFailed: false, output: new Digester() };
}

/** A self-hosted runner names no image, but its folders give it away. */
function platformOf(imageOrFolder: string | undefined): Check['platform'] {
  if (!imageOrFolder) return undefined;
  if (/^(?:windows|[A-Z]:\\)/.test(imageOrFolder)) return 'windows';
  return /^(?:macos|\/Users\/)/.test(imageOrFolder) ? 'macos' : 'linux';
}
