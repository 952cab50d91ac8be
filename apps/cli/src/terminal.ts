import { createReadStream, statSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { styleText } from 'node:util';
import { MusterError, oneLine, shorten } from '@muster/events';

export const isInteractive: boolean = process.stdin.isTTY && process.stdout.isTTY;

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printError(message: string): void {
  process.stderr.write(`${styleText('red', 'muster:', { stream: process.stderr })} ${plain(message)}\n`);
}

/** Text from a model, a file or a command is shown, never obeyed by the terminal. */
export function plain(text: string): string {
  return text.replaceAll('\r\n', '\n').replaceAll(/[^\P{Cc}\n\t]/gu, '\uFFFD');
}

export function plainLine(text: string, maxLength: number): string {
  return shorten(oneLine(plain(text)), maxLength);
}

export function dim(text: string): string {
  return styleText('dim', text);
}

export function columns(rows: string[][]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = (rows[0] ?? []).map((_, column) => widthOf(column));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** A file, or standard input for `-`. */
export function openInput(path: string): Readable {
  if (path === '-') return process.stdin;
  const found = statSync(path, { throwIfNoEntry: false });
  if (!found || found.isDirectory())
    throw new MusterError(`There is no file at ${path}. Give a file, or - for standard input.`);
  return createReadStream(path);
}
