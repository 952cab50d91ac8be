import { stripVTControlCharacters } from 'node:util';
import { signalOf } from './signal.ts';

/** What a digest says went wrong, free of all that varies between machines and runs. */
export interface Failure {
  /** The failing tests' own names, without their files and suites. */
  tests: string[];
  /** Lines that state an error, but for those that any failure would print. */
  messages: string[];
  lines: string[];
}

const TEST_NAMES = [
  /^\s*not ok(?: \d+)?(?: -)? (?!.*# (?:TODO|SKIP))(.+)/, // TAP
  /^\s*[✖✗✘✕×●] (?!failing tests:|\d+ problems? |Console$|Test suite failed|.*# TODO)(.+)/, // Node, Jest, Vitest
  /^\s*FAIL .* > (.+)/, // Vitest
  /^(?:FAILED|ERROR) \S+::(\S+)/, // pytest
  /^_{3,} (?:\w+\.)?(test\S+) _{3,}$/,
  /^(?:FAIL|ERROR): (\w+) \(/, // unittest
  /^\s*--- FAIL: (\S+)/, // Go
  /^test (\S+) \.\.\. FAILED/, // Cargo
  /^(.+ > .+) FAILED$/, // Gradle
  /^\s*\d+\) (?!Failure:|Error:)(.+?):?$/, // Mocha, RSpec, PHPUnit
];

const VARYING: [pattern: RegExp, replacement: string][] = [
  [/##\[\w+\]|^\s*# /g, ''],
  [/\d{4}-\d\d-\d\d[T ]?|\d\d:\d\d:\d\d[.,\d]*Z?/g, ''],
  [/\(?\b\d+(?:\.\d+)? ?(?:[mµn]?s|m|min|sec|seconds?)\b\)?/g, ''],
  [/(?<![^\s'"`(=[<])[^\s'"`(=[<]*[\\/]/g, ''],
  [/\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|\b0x[\da-f]+|\b(?=[a-f]*\d)[\da-f]{7,}\b/gi, 'N'],
  [
    /v?\d+(?:\.\d+){2,}[\w+-]*|(?<=[a-z][ -]?)(?<=(?:python|py|node|ruby|go|php|java|jdk)[ -]?)\d[\d.]*|(?<=:|pid[ =]?)\d+/gi,
    'N',
  ],
  [/\s+/g, ' '],
];

const BOILERPLATE =
  /exit(?:ed)?(?: with)? (?:code|status)|exited with|^npm (?:ERR!|error) (?:A complete log|path|command|Lifecycle|Test failed|workspace|location)|ELIFECYCLE|\b\d+ (?:fail|error|problem|(?:sub)?tests? failed)|^\W*fail \d|failing tests|^\W*(?:build |tests? )?(?:fail\w*|errors?)\W*(?:in)?$|^Traceback|^make.*\*\*\*|^(?:failureType|code|name|expected|actual|operator):|^error: (?:\|-|'test failed')|^at |^throw |^\[lines? .* omitted\]$/i;

export function failureOf(text: string): Failure {
  const raw = stripVTControlCharacters(text).split(/\r?\n/);
  const specific = raw.filter((line) => normalise(line) && !BOILERPLATE.test(normalise(line)));
  const strongest = specific.reduce((most, line) => Math.max(most, signalOf(line)), 0.5);
  const stated = specific.filter((line) => signalOf(line) === strongest && testNameOf(line) === undefined);
  return { tests: failingTests(raw), messages: distinct(stated), lines: distinct(specific) };
}

function failingTests(lines: string[]): string[] {
  const names: string[] = [];
  let previousIndent = 0;
  for (const line of lines) {
    const name = testNameOf(line);
    if (name === undefined) continue;
    // Node reports a suite as failed after its tests, further out. Two different tests can share a suite.
    const indent = line.search(/\S/);
    const isSuite = indent < previousIndent && /^\s*(?:not ok|✖)/.test(line);
    const isFile = /^\S+\.[cm]?[jt]sx?$/.test(normalise(name));
    if (!isSuite && !isFile) names.push(name.split(/ [>›] /).at(-1) ?? name);
    previousIndent = indent;
  }
  return distinct(names);
}

function testNameOf(line: string): string | undefined {
  return TEST_NAMES.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
}

function distinct(lines: string[]): string[] {
  return [...new Set(lines.map(normalise))].sort();
}

function normalise(line: string): string {
  return VARYING.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), line).trim();
}
