import { isUtf8 } from 'node:buffer';
import { MusterError } from '@muster/events';
import type { Workspace } from '@muster/workspace';

export const CANVAS_GLOB = '**/*.{svg,html,htm}';
const MOST_BYTES = 4 * 1024 * 1024;

/** The file's path from the root, and its text, which is absent when it does not exist yet. */
export async function openCanvas(
  { files }: Workspace,
  given: string,
): Promise<{ path: string; source?: string }> {
  const path = await files.resolve(given);
  if (!/\.(svg|html?)$/i.test(path))
    throw new MusterError(`${path} is not a canvas: name an .svg or .html file.`);
  if (!(await files.exists(path))) return { path };

  const content = await files.read(path, MOST_BYTES);
  if (!isUtf8(content)) throw new MusterError(`${path} is not UTF-8 text. Save it as UTF-8 first.`);
  return { path, source: content.toString() };
}
