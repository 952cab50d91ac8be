import { MusterError } from '@muster/events';
import { fromRaw, type RawPath } from '../raw-path.ts';

export interface SizeLimit {
  subject: string;
  megabytes: number;
  files: number;
}

export const CHANGE_LIMIT: SizeLimit = { subject: 'The change', megabytes: 25, files: 10_000 };
export const UNCOMMITTED_LIMIT: SizeLimit = {
  subject: 'The uncommitted work',
  megabytes: 500,
  files: 50_000,
};

const MEGABYTE = 1_000_000;

export function enforceSizeLimit(limit: SizeLimit, files: { path: RawPath; bytes: number }[]): void {
  const total = files.reduce((sum, { bytes }) => sum + bytes, 0);
  if (total <= limit.megabytes * MEGABYTE && files.length <= limit.files) return;

  const largest = files.toSorted((first, second) => second.bytes - first.bytes).slice(0, 5);
  throw new MusterError(
    `${limit.subject} is too large: ${inMegabytes(total)} in ${files.length} files, ` +
      `where the limit is ${limit.megabytes} MB and ${limit.files} files. The largest are ` +
      `${largest.map(({ path, bytes }) => `${fromRaw(path)} (${inMegabytes(bytes)})`).join(', ')}. ` +
      'Remove generated files, or add them to .gitignore.',
  );
}

function inMegabytes(bytes: number): string {
  return `${(bytes / MEGABYTE).toFixed(1)} MB`;
}
