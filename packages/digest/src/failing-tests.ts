import { normalise } from './normalise.ts';

const TEST_NAMES = [
  /^\s*not ok(?: \d+)?(?: -)? (?!.*# (?:TODO|SKIP))(.+)/, // TAP
  /^\s*[✖✗✘✕×●] (?!failing tests:|\d+ problems? |Console$|Test suite failed|.*# TODO)(.+)/, // Node, Jest, Vitest
  /^\s*FAIL .* > (.+)/, // Vitest
  /^(?:FAILED|ERROR) \S+::(\S+)/, // pytest's summary
  /^_{3,} (?:\w+\.)?(test\S+) _{3,}$/, // pytest's headings
  /^(?:FAIL|ERROR): (\w+) \(/, // unittest
  /^\s*--- FAIL: (\S+)/, // Go
  /^test (\S+) \.\.\. FAILED/, // Cargo
  /^(.+ > .+) FAILED$/, // Gradle
  /^\s*\d+\) (?!Failure:|Error:)(.+?):?$/, // Mocha, RSpec, PHPUnit
];
/** Mocha gives a test's suites a line each, above its name. */
const MOCHA_SUITES = /^( {2}\d+\) ).*\n(?: {7}.*[^:\n]\n)* {7} *(?=.+:$)/gm;
const SCRIPT_FILE = /^\S+\.[cm]?[jt]sx?$/;

/** The failing tests' own names. Files and suites are left out, because different failures share them. */
export function failingTests(text: string): string[] {
  const reports = text
    .replace(MOCHA_SUITES, '$1')
    .split('\n')
    .flatMap((line) => {
      const name = testNameOf(line);
      return name === undefined ? [] : { line, name, indent: line.search(/\S/) };
    });
  return reports
    .filter(({ line, name, indent }, at) => {
      // Node reports a suite after its tests and further out; Go reports it before them.
      const closesSuite = /^\s*(?:not ok|✖)/.test(line) && indent < (reports[at - 1]?.indent ?? 0);
      return !closesSuite && !reports[at + 1]?.name.startsWith(`${name}/`);
    })
    .map(({ name }) => normalise(name.split(/ [>›] /).at(-1) ?? name))
    .filter((name) => !SCRIPT_FILE.test(name));
}

export function testNameOf(line: string): string | undefined {
  return TEST_NAMES.map((pattern) => pattern.exec(line)?.[1]).find(Boolean);
}
