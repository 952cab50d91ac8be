import type { Edit } from '../edits.ts';
import { isCheckSettings, isExpectedOutput, isTest } from './paths.ts';

export const TEST_DECLARATION =
  /^\s*(?:(?:await )?(?:it|test|describe|context|suite|specify|t\.test|t\.Run|Deno\.test)(?:\.\w+)*\s*[("'`]|(?:async )?def test|class Test|func (?:Test|Fuzz|Example|test)|#\[(?:\w+::)?test\b|@(?:Parameterized)?[Tt]est\b|\[(?:Fact|Theory|Test\w*)\b|(?:public )?function test|TEST(?:_\w+)?\(|Scenario:)/;
export const ASSERTION =
  /^\s*(?:await )?(?:(?:self\.|\$this->|t\.)?[Aa]ssert|expect\b|require\.[A-Z]|(?:EXPECT|ASSERT)_|XCTAssert|>>> )/;

const IMPORT =
  /^\s*(?:import\b|from \S+ import\b|use \w|using \w|require\b|#include\b|(?:const|let|var) .*= require\(|"[\w./-]+"\s*$)/;
const COMMENT_OR_BLANK = /^\s*(?:$|\/\/(?!go:| \+build)|#(?![[!]|if))/;
/** A name in a list of imports, or a row in a table of cases. */
const LIST_ENTRY = /^\s*(?:\w+|[[({].*[\])}]),\s*$/;

/** A new test file, or an existing one that gains tests and keeps all that it had. */
export function onlyAddsTests({ path, status, binary, additions, removals }: Edit): boolean {
  if (isCheckSettings(path)) return false;
  if (status === 'added') return isTest(path) || isExpectedOutput(path);
  if (status === 'deleted' || binary || additions.length === 0) return false;
  if (/\.(?:snap|ambr)$/.test(path)) return removals.length === 0 && additions.every(startsSnapshot);
  if (!isTest(path) || isExpectedOutput(path)) return false;
  return removals.every((line) => isKept(line, additions)) && additions.every(isHarmless);
}

function startsSnapshot(lines: string[]): boolean {
  return /^\s*(?:exports\[|# name:)/.test(lines.join('\n'));
}

/** An import may gain names, and a last line may gain its line break. */
function isKept(removed: string, additions: string[][]): boolean {
  if (removed.trim() === '') return true;
  if (!IMPORT.test(removed)) return additions.at(-1)?.[0] === removed;
  const wordsOf = (line: string): Set<string> => new Set(line.match(/[\w./@-]+/g));
  return additions.flat().some((line) => IMPORT.test(line) && wordsOf(line).isSupersetOf(wordsOf(removed)));
}

/** Other lines, put among an old test's, could change what it checks. So could a comment that is left open. */
function isHarmless(lines: string[]): boolean {
  const text = lines.join('\n');
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  if (count(/(?:^|\s)\/\*/g) > count(/\*\//g) || count(/"""|'''/g) % 2 === 1) return false;
  if (lines.some((line) => TEST_DECLARATION.test(line))) return true;
  return lines.every((line) =>
    [IMPORT, COMMENT_OR_BLANK, ASSERTION, LIST_ENTRY].some((kind) => kind.test(line)),
  );
}
