/** A fault whose message is written for the person or model that meets it: the cause, then the next step. */
export class MusterError extends Error {
  override name = 'MusterError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A system error's code, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
