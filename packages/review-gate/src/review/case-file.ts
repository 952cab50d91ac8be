import {
  type Change,
  type CheckedQuote,
  type Citation,
  describeQuotes,
  plural,
  type Proof,
  type Trial,
} from '@muster/events';
import { editsOf } from '../edits.ts';
import { shareOut } from './share-out.ts';

export interface Work {
  task: string;
  report: string;
  change?: Change;
  proof?: Proof;
  citations: Citation[];
  quotes?: CheckedQuote[];
  /** The web pages and computed figures that the agent saw. */
  readings?: string[];
  commands: { command: string; exitCode: number }[];
}

const MOST_COMMANDS = 30;
const MOST_READINGS = 20;
const MOST_DIFFS = 50;
const LONGEST_COMMAND = 200;
const OUR_TAGS =
  /<(?=\s*\/?\s*(?:task|report|files|diff|proof|output|citations|quotes|readings|commands)\s*>)/gi;

/** All that the reviewer reads, within `maxBytes`. */
export function caseFile(work: Work, maxBytes: number): { text: string; hasWholeReport: boolean } {
  const { task, report, change, proof, citations, readings = [], commands } = work;
  const quotes = describeQuotes(work.quotes, JSON.stringify);
  const diffs = change ? editsOf(change).map(({ diff, binary }) => (binary ? '' : defused(diff))) : [];
  const sections = Object.entries({
    task,
    report,
    files: change ? filesOf(change) : 'No file was changed.',
    diff: diffs.join(''),
    proof: proof ? describeProof(proof) : '',
    output: [describeOutput('Without', proof?.before), describeOutput('With', proof?.after, proof?.before)]
      .join('\n')
      .trim(),
    citations: citations.map(describeCitation).join('\n'),
    quotes: quotes ? [quotes.summary, ...quotes.failures].join('\n') : '',
    readings: shareOut(readings.slice(-MOST_READINGS), maxBytes / 2).join(''),
    commands: describeCommands(commands),
  }).filter(([, body]) => body !== '');

  const frameBytes = sections.map(([tag]) => fence(tag, '')).join('').length;
  const bodies = shareOut(
    sections.map(([, body]) => defused(body)),
    maxBytes - frameBytes,
  );
  const fenced = sections.map(([tag], index) => {
    const body = bodies[index] ?? '';
    // One huge file, such as a lockfile, must not crowd out the others.
    const isShared = tag === 'diff' && diffs.length <= MOST_DIFFS;
    return fence(tag, (isShared && shareOut(diffs, Buffer.byteLength(body)).join('')) || body);
  });
  return { text: fenced.join(''), hasWholeReport: bodies.includes(defused(report)) };
}

function fence(tag: string, body: string): string {
  return `<${tag}>\n${body}\n</${tag}>\n`;
}

/** Text cannot close its own fence, or open another. */
function defused(text: string): string {
  return text.replace(OUR_TAGS, '&lt;');
}

function filesOf({ files }: Change): string {
  return files
    .map(
      ({ path, status, added, removed, binary }) =>
        `${status} ${path} (${binary ? 'binary' : `+${added} -${removed}`})`,
    )
    .join('\n');
}

function describeProof({ status, check, notes, addedTests }: Proof): string {
  const lines = [`Status: ${status}`, ...notes];
  if (check) lines.push(`Command (source: ${check.source}): ${check.command}`);
  if (addedTests.length > 0) lines.push(`Both sides had the new tests in ${addedTests.join(', ')}`);
  return lines.join('\n');
}

function describeOutput(side: string, trial?: Trial, shown?: Trial): string {
  if (!trial) return '';
  const counts = `${side} the change ${trial.inSetup ? 'set-up' : 'it'} failed ${trial.failures} of ${plural(trial.runs, 'run')}.`;
  if (trial.failures === 0) return counts;
  return `${counts}\n${shown?.failures && shown.output === trial.output ? 'The output is the same.' : trial.output}`;
}

function describeCitation({ text, foundIn }: Citation): string {
  const findings = { commit: 'exists', change: 'exists only with the change', nowhere: 'DOES NOT EXIST' };
  return `${text} ${findings[foundIn]}`;
}

function describeCommands(commands: Work['commands']): string {
  if (commands.length === 0) return 'The agent ran no command.';
  const lines = commands.slice(-MOST_COMMANDS).map(({ command, exitCode }) => {
    const line = command.replace(/\s+/g, ' ');
    return `exit ${exitCode}: ${line.length > LONGEST_COMMAND ? `${line.slice(0, LONGEST_COMMAND).toWellFormed()} [cut]` : line}`;
  });
  const earlier = commands.length - lines.length;
  return [...(earlier > 0 ? [`[cut: ${plural(earlier, 'earlier command')}]`] : []), ...lines].join('\n');
}
