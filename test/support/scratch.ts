import { chmodSync, mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { removeFolder } from '@muster/sandbox';

/** Whatever a run of the tests leaves in its temporary folder goes when it ends. */
export default function useScratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'mt-'));
  // PostgreSQL runs as another user.
  chmodSync(folder, 0o755);
  process.env.TMPDIR = folder;
  // The many processes that load Muster's source then strip and compile it once.
  process.env.NODE_COMPILE_CACHE = join(folder, 'compiled');
  return () => removeFolder(folder);
}
