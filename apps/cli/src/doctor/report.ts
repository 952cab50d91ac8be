import { styleText } from 'node:util';
import type { Finding } from '@muster/engine';
import { messageOf, plural, redactSecrets } from '@muster/events';
import { plain, print } from '../terminal.ts';

const SUBJECT_WIDTH = 12;

const MARKS = {
  ok: styleText('green', '✓'),
  warning: styleText('yellow', '!'),
  fault: styleText('red', '✗'),
  skipped: styleText('dim', '-'),
};

/** Prints findings as they come. People paste this into issues, so it holds no secret. */
export class Report {
  secrets: string[] = [];
  readonly #findings: Finding[] = [];

  add(...findings: Finding[]): void {
    for (const finding of findings) {
      const text = plain(redactSecrets(finding.text, this.secrets)).trimEnd();
      const indented = text.replaceAll('\n', `\n${' '.repeat(SUBJECT_WIDTH + 3)}`);
      print(`${MARKS[finding.status]} ${finding.subject.padEnd(SUBJECT_WIDTH)} ${indented}`);
      this.#findings.push(finding);
    }
  }

  close(): void {
    const count = (wanted: Finding['status']): number =>
      this.#findings.filter(({ status }) => status === wanted).length;
    print(`\n${plural(count('fault'), 'fault')}, ${plural(count('warning'), 'warning')}.`);
    if (count('fault') > 0) process.exitCode = 1;
  }
}

/** One examination that throws must not hide the others. */
export async function examine(subject: string, look: () => Promise<string | Finding[]>): Promise<Finding[]> {
  try {
    const found = await look();
    return typeof found === 'string' ? [{ subject, status: 'ok', text: found }] : found;
  } catch (error) {
    return [{ subject, status: 'fault', text: messageOf(error) }];
  }
}
