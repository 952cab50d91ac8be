/**
 * A relative path with one character for each byte. File names need not be UTF-8, and this form
 * lets them pass through sets, maps and string methods unharmed.
 */
export type RawPath = string;

export function toRaw(path: string): RawPath {
  return Buffer.from(path).toString('latin1');
}

export function fromRaw(path: RawPath): string {
  return bytesOf(path).toString();
}

export function bytesOf(path: RawPath): Buffer {
  return Buffer.from(path, 'latin1');
}

export function splitRecords(output: Buffer): RawPath[] {
  return output.toString('latin1').split('\0').slice(0, -1);
}

export function joinRecords(records: RawPath[]): Buffer {
  return bytesOf(records.map((record) => `${record}\0`).join(''));
}

/** By their spelling alone, so both must be normal. The root may be `.` or empty. */
export function isWithin(path: string, folder: string): boolean {
  return folder === '' || folder === '.' || path === folder || path.startsWith(`${folder}/`);
}

/** The folders that lead to a path, outermost first. */
export function ancestorsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

/** A line for an ignore file that matches this path and nothing else. */
export function ignoreRule(path: string): string {
  return `/${path.replace(/[\\*?[\]{} ]/g, '\\$&').replace(/[\r\n]/g, '?')}`;
}
