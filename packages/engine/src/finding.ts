/** One thing that `muster doctor` looked at. The text of a warning or a fault ends with how to mend it. */
export interface Finding {
  subject: string;
  status: 'ok' | 'warning' | 'fault' | 'skipped';
  text: string;
}
