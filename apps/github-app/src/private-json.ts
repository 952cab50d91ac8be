import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, MusterError } from '@muster/events';
import type { z } from 'zod';

export function readPrivateJson<Value>(path: string, schema: z.ZodType<Value>): Value | undefined {
  if (!existsSync(path)) return undefined;
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(path))));
  } catch (error) {
    // A parser's own message would quote the secrets around the fault.
    const remedy =
      error instanceof Error && 'code' in error
        ? `${error.message}. Run Muster as the user who owns it.`
        : 'It is not the JSON that set-up wrote. Mend it, or move it away to set up afresh.';
    throw new MusterError(`Cannot read ${path}. ${remedy}`);
  }
}

/** Only its owner can ever read the file, and a crash leaves either the old one or the new. */
export function writePrivateJson(path: string, value: object): void {
  const draft = `${path}.${crypto.randomUUID()}`;
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(draft, `${JSON.stringify(value, undefined, 2)}\n`, { mode: 0o600, flush: true });
    renameSync(draft, path);
  } catch (error) {
    throw new MusterError(
      `Cannot save ${path}: ${messageOf(error)}. Set MUSTER_HOME to a folder that you can write.`,
    );
  }
}
