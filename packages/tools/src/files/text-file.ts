import { MusterError } from '@muster/events';
import type { Workspace } from '@muster/workspace';

export const MAX_FILE_BYTES = 32 * 1024 * 1024;
/** As far as git looks for the same verdict. */
const SNIFFED_BYTES = 8_000;

export async function readTextFile({ files }: Workspace, path: string): Promise<Buffer> {
  if (!(await files.exists(path)))
    throw new MusterError(`${path} does not exist. Use glob to find the file.`);
  const content = await files.read(path, MAX_FILE_BYTES).catch((error: unknown) => {
    if (!(error instanceof MusterError)) throw error;
    throw new MusterError(
      `${error.message} Use glob to list a folder, and grep or a command for a huge file.`,
    );
  });
  if (content.subarray(0, SNIFFED_BYTES).includes(0)) {
    throw new MusterError(
      `${path} is binary (${content.length} bytes), not UTF-8 text. Work on its source, or use a command that knows its format.`,
    );
  }
  return content;
}

/** A file's lines as the model sees them: no byte-order mark and no line endings. */
export function linesOf(content: Buffer): string[] {
  const lines = new TextDecoder().decode(content).split(/\r?\n/);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

export function numbered(number: number, line: string, maxLength: number): string {
  if (line.length <= maxLength) return `${number}\t${line}`;
  return `${number}\t${line.slice(0, maxLength).toWellFormed()}[… ${line.length - maxLength} more characters]`;
}
