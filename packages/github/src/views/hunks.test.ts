import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { changeOf } from '../../../../test/support/run-log.ts';
import { writeFiles } from '../../../../test/support/shop.ts';
import { replacementsIn, spansShown } from './hunks.ts';

/** As git itself spells it. */
function changeTo(path: string, before: string, after: string) {
  const cwd = mkdtempSync(join(tmpdir(), 'muster-hunks-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  writeFiles(cwd, { [`a/${path}`]: before, [`b/${path}`]: after });
  const { stdout } = spawnSync(
    'git',
    ['-c', 'core.quotePath=false', 'diff', '--no-index', '--no-prefix', 'a', 'b'],
    { cwd },
  );
  return changeOf(stdout.toString(), [path]);
}

const numbers = Array.from({ length: 20 }, (_, index) => `${index + 1}\n`).join('');

it.each([
  ['a line at the top', 'a\n', 'new\na\n'],
  ['a line at the end', 'a\n', 'a\nnew\n'],
  ['a deletion', 'a\nb\nc\n', 'a\nc\n'],
  ['two hunks', numbers, numbers.replace('2\n', 'two\nmore\n').replace('19\n', '')],
  ['lines that look like a diff’s header', 'a\n-- old\n\nb\n', 'a\n++ new\n\nb\n'],
])('suggests exactly %s', (_, before, after) => {
  const lines = before.split('\n');
  for (const part of replacementsIn(changeTo('a.sql', before, after))!.toReversed())
    lines.splice(part.line - 1, part.endLine - part.line + 1, ...part.lines);
  expect(lines.join('\n')).toBe(after);
});

it.each([
  ['a\r\n', 'b\r\n'],
  ['a', 'b'],
])('has no suggestion that would turn %j into %j', (before, after) => {
  expect(replacementsIn(changeTo('a.txt', before, after))).toBeUndefined();
});

it.each(['my notes.md', 'b/a.js', 'café/日本.js', 'say "hi".js'])('knows the file %s by its name', (path) => {
  const change = changeTo(path, 'a\nb\n', 'a\nc\n');
  expect(spansShown(change)).toEqual([{ path, line: 1, endLine: 2 }]);
  expect(replacementsIn(change)).toEqual([{ path, line: 2, endLine: 2, lines: ['c'] }]);
});
