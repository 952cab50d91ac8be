import { failingTests, testNameOf } from './failing-tests.ts';
import { normalise } from './normalise.ts';
import { plainText } from './plain-text.ts';
import { MODERATE, signalOf } from './signal.ts';

/** What a digest says went wrong, free of all that varies between machines and runs. Each list is sorted. */
export interface Failure {
  tests: string[];
  /** The classes of error raised, such as `TypeError`. */
  errors: string[];
  /** Statements that a module or a program is not there. */
  missing: string[];
  /** The lines that state a failure most strongly. */
  messages: string[];
  lines: string[];
}

const ERROR_CLASS = /\b[A-Z]\w+(?:Error|Exception)(?=:|$| \[)|(?<=^name: ')\w+Error/g;
const MISSING =
  /(?:cannot find (?:module|package)|no module named|cannot load such file --|failed to resolve import|missing script:) \S+|(?<!\S)\S+: (?:command )?not found/gi;

/** npm prints its manual as errors, and each version words it differently. */
const NPM_USAGE = /^npm error Usage:$(?:\n(?:npm error|\[lines? ).*)*/gm;

/** Lines that any failure might print. */
const BOILERPLATE = [
  /^$|^\[lines? .* omitted\]$/,
  /exit(?:ed)?(?: with)? (?:code|status)|exited with|ELIFECYCLE|^make.*\*\*\*/i,
  /^npm (?:warn|notice|error$|error (?:A complete log|code \d|path|command|Lifecycle|Test failed|workspace|location))/i,
  /^npm error (?:code EUSAGE|`npm ci` can only|Clean install)/,
  /\b\d+ (?:fail|error|problem|(?:sub)?tests? failed)|^\W*fail \d|failing tests/i,
  /^\W*(?:build |tests? )?(?:fail\w*|errors?)\W*(?:in)?$/i,
  /^(?:at |throw |Traceback)/,
  /^(?:failureType|code|name|expected|actual|operator):|^error: (?:\|-|'test failed')/,
];

export function failureOf(digestText: string): Failure {
  const text = plainText(digestText).replaceAll('npm ERR!', 'npm error').replace(NPM_USAGE, '');
  const lines = text.split('\n').map((line) => ({
    text: normalise(line),
    strength: testNameOf(line) === undefined ? (signalOf(line)?.strength ?? 0) : 0,
  }));
  const specific = lines.filter((line) => !BOILERPLATE.some((pattern) => pattern.test(line.text)));
  const strongest = specific.reduce((most, { strength }) => Math.max(most, strength), MODERATE);
  const mentions = (pattern: RegExp): string[] =>
    distinct(lines.flatMap((line) => line.text.match(pattern) ?? []));
  return {
    tests: distinct(failingTests(text)),
    errors: mentions(ERROR_CLASS),
    missing: mentions(MISSING),
    messages: distinct(specific.filter(({ strength }) => strength === strongest).map((line) => line.text)),
    lines: distinct(specific.map((line) => line.text)),
  };
}

function distinct(texts: string[]): string[] {
  return [...new Set(texts)].sort();
}
