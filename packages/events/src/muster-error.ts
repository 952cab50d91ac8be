/** A fault whose message is written for the person or model that meets it: the cause, then the next step. */
export class MusterError extends Error {
  override name = 'MusterError';
}

/** It may come to light in any tool, but ends the run: a model can do nothing about it. */
export class CheckoutFailed extends MusterError {}

export function messageOf(error: unknown): string {
  // What `using` throws after two faults names neither. Not every browser has its class.
  if (error instanceof Error && 'suppressed' in error && 'error' in error)
    return `${messageOf(error.suppressed)} Cleaning up failed too: ${messageOf(error.error)}`;
  return error instanceof Error ? error.message : String(error);
}

/** A system error's code, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error ? String(error.code) : undefined;
}
