/** A fault whose message is written for the person or model that meets it: the cause, then the next step. */
export class MusterError extends Error {
  override name = 'MusterError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
