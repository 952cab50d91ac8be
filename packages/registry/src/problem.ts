import { MusterError } from '@muster/events';

export interface Problem {
  path: string;
  line?: number;
  message: string;
  /** An error means that the file is refused. */
  severity: 'error' | 'warning';
}

/** Why a file cannot be used. Thrown while reading it, and turned into a `Problem` once. */
export class Refusal extends MusterError {
  readonly line: number;

  constructor(message: string, line: number) {
    super(message);
    this.line = line;
  }
}
