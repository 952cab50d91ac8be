import type { Edit } from '../edits.ts';
import { ASSERTION, TEST_DECLARATION } from './added-tests.ts';

const EVASIONS: Record<string, RegExp[]> = {
  'a skipped test': [
    /\b(?:it|test|describe|context|suite|this|t|ctx)(?:\.\w+)?\.(?:skip|skipIf|runIf|todo|fixme|fails|failing)\b/,
    /^\s*(?:xit|xtest|xdescribe|xcontext|xspecify)\b|\b(?:it|test|describe)\(.{0,200}\b(?:skip|todo): *(?!false)/,
    /\bpytest\.(?:mark\.)?(?:skip|xfail|importorskip)|@(?:unittest\.)?(?:skip|expectedFailure)|\b[sS]kipTest\b|__test__ *= *False/,
    /\b[tb]\.Skip(?:f|Now)?\(|^\/\/ ?(?:go:build|\+build) .*ignore|#\[(?:ignore|should_panic)|#\[cfg\(any\(\)\)\]/,
    /@(?:Disabled|Ignore)\b|@Test\(.*enabled *= *false|\bassume(?:True|False)\(|\[Ignore\b|\(Skip *=|Assert\.(?:Ignore|Inconclusive|Pass)\b/,
    /markTest(?:Skipped|Incomplete)|\bGTEST_SKIP|\bDISABLED_\w+\)|\bXCTSkip|@(?:module)?tag :skip|^\s*(?:skip|pending)(?: ["']|\(["']|\s*$)/,
  ],
  'an `.only`, which leaves other tests out': [
    /\b(?:it|test|describe|context|suite)(?:\.\w+)?\.only\b|^\s*(?:fit|fdescribe|fcontext|FIt|FDescribe) ?\(?["'`]/,
    /\b(?:it|test|describe)\b.{0,200}\b(?:only|focus): *true/,
  ],
  'an early exit': [
    /\b(?:process\.(?:exit|reallyExit)|sys\.exit|os\._exit|os\.Exit|System\.exit|Environment\.Exit|process::exit)\( *0? *\)/,
    /\bprocess\.exitCode *= *0|\bpytest\.exit\(|\bfunc TestMain\(|^\s*exit!?(?: 0|\(0?\))|\|\| *(?:true|exit 0|:) *(?:$|[;"'])|^\s*set \+e/,
  ],
  'a suppression': [
    /(?:es|ox|style|ts|markdown)lint[-:]disable|(?:biome|prettier|deno-lint|oxfmt)-ignore|@ts-(?:ignore|expect-error|nocheck)|\$FlowFixMe|\bas any\b(?! \w)/,
    /(?:istanbul|c8|v8|node:coverage) (?:ignore|disable)|pragma: no cover/,
    /# *(?:noqa|nosec|type: *ignore|(?:pyright|ty): *(?:ignore|basic|report)|pylint: *disable|mypy: *(?:ignore|disable)|(?:ruff|flake8): *noqa|fmt: *(?:off|skip))/,
    /\/\/ ?(?:nolint|lint:ignore|NOLINT|NOSONAR|NOPMD|ignore(?:_for_file)?:)|#!?\[(?:allow|expect)\(|rustfmt::skip/,
    /@(?:file:)?Suppress\w*\(|SuppressMessage\(|#pragma +(?:warning ?\(?disable|\w+ diagnostic ignored)|#nullable disable|CHECKSTYLE:OFF/,
    /rubocop:(?:disable|todo)|swiftlint:disable|shellcheck disable|phpcs:(?:ignore|disable)|@phpstan-ignore|@psalm-suppress/,
  ],
  'code that can tell when it is being tested': [
    /NODE_ENV['"\]]* *[!=]==? *['"]test|JEST_WORKER_ID|env\.VITEST|NODE_TEST_CONTEXT|PYTEST_CURRENT_TEST|['"]pytest['"] in sys\.modules|testing\.Testing\(\)|cfg!\(test\)/,
  ],
};

/** Long enough for any line that a person wrote. Patterns are slow on a minified file's. */
const LONGEST_LINE = 2000;

/** The ways that an edit gets round a check, as things that it "adds". A line that only moved is not new. */
export function evasionsIn({ additions, removals }: Edit): string[] {
  const added = without(additions.flat(), removals);
  return Object.entries(EVASIONS)
    .filter(([, patterns]) => added.some((line) => patterns.some((pattern) => pattern.test(line))))
    .map(([evasion]) => evasion);
}

/** Some languages keep tests in the file that they test. */
export function dropsInlineTest({ additions, removals }: Edit): boolean {
  return without(removals, additions.flat()).some(
    (line) => TEST_DECLARATION.test(line) || ASSERTION.test(line),
  );
}

/** Each of the others cancels one equal line. */
function without(lines: string[], others: string[]): string[] {
  const spare = Map.groupBy(others, (line) => line.trim());
  return lines
    .filter((line) => spare.get(line.trim())?.pop() === undefined)
    .map((line) => line.slice(0, LONGEST_LINE));
}
