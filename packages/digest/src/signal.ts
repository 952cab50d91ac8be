/** What a line, read alone, says about a failure. */
export interface Signal {
  /** From 0 to 1. */
  strength: number;
  /** The words that say it, such as "FAIL" or "TypeError:". */
  keyword: string;
}

export const STRONG = 1;
export const MODERATE = 0.4;

/** Every pattern below needs one of these, so most of a log is dismissed with a single test. */
const HINT =
  /err|fail|fatal|panic|exce|assert|expect|traceback|not |no such|n't|unable|undefined|denied|timed out|abort|killed|exited|n fault|[✖✗✘✕×●❌]|[a-z]:\d|line \d|^E {2}|^\s*\d+\) |^@@ /i;

const PASSED = /^\W{0,20}(?:ok|OK|PASS(?:ED)?)\b|^[^✖✗✘]{0,40}[✓✔√](?!.*[✖✗✘])|\.\.\. ok\b|(?<!\d) PASSED\b/;
/** Counts of zero, and options such as -Werror. */
const HARMLESS = /\b(?:0|no) (?:errors?|fail\w*)|\b(?:errors?|fail\w*)[:= ]+0\b|\s--?[a-z][\w=,-]+|xfail/gi;

/** The first that matches counts. */
const PATTERNS: [pattern: RegExp, strength: number][] = [
  // Test runners
  [
    /(?<!\w_)FAIL(?:ED|URES?)?(?!\w)|[✖✗✘✕●❌]|not ok \d|^\s*(?:not ok\b|× |\d+\) (?=\S))|^E {2,}(?=\S)/,
    STRONG,
  ],
  [/assert(?:ion)? ?(?:failed|error)|\bexpected\b(?=.{0,200}\b(?:got|but|to|received|actual)\b)/i, STRONG],
  [/\b\d+ (?:fail(?:ed|ing|ures?)|errors?)\b/i, STRONG],
  // Runtimes, compilers and loggers
  [
    /(?:\b[A-Z][A-Za-z]{0,40}?)?(?:Error|Exception|Failure)(?::|$| \[)|panic(?:ked|:)|Traceback \(|Segmentation fault/,
    STRONG,
  ],
  [/\b(?:error|fatal)(?:\[\w+\]| \w+\d)?:|\berror\]|(?<!_)(?:ERRORS?|FATAL)(?!\w)/, STRONG],
  // Words that harmless lines use too
  [
    /(?<![\w/.=-])(?:errors?|err!|fail(?:s|ed|ing|ures?)?|fatal|exception|(?:un)?expected)(?![\w/-]|\.\w)/i,
    MODERATE,
  ],
  [
    /not (?:found|defined)|no such|cannot|can't|could ?n[o']t|unable to|undefined (?:ref|sym|meth)/i,
    MODERATE,
  ],
  [/denied|timed out|\b(?:aborted|killed)(?!-)|exited with [1-9]/i, MODERATE],
  // Places in source files
  [/\.[a-z]+:\d+[: )]|\bline \d|^@@ /, 0.35],
];

/** A passing test's name may hold any word, but a pass in one piece of a long line says nothing of the rest. */
export function signalOf(text: string, isPiece = false): Signal | undefined {
  if (!HINT.test(text) || (!isPiece && reportsPass(text))) return undefined;
  const claim = text.replace(HARMLESS, '');
  for (const [pattern, strength] of PATTERNS) {
    const match = pattern.exec(claim);
    if (match) return { strength, keyword: shapeOf(match[0].trim()) };
  }
  return undefined;
}

export function reportsPass(text: string): boolean {
  return PASSED.test(text);
}

/** Equal for lines that differ only in their numbers and ids. */
export function shapeOf(text: string): string {
  return text.replace(/\d[\da-f]*/g, '0');
}
