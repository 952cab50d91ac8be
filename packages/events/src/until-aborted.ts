/** Rejects with the signal's reason as soon as it aborts, even if the work ignores it and goes on. */
export async function untilAborted<Value>(
  work: PromiseLike<Value>,
  signal: AbortSignal | undefined,
): Promise<Value> {
  const aborted = Promise.withResolvers<never>();
  const abort = (): void => aborted.reject(signal?.reason);
  signal?.addEventListener('abort', abort);
  if (signal?.aborted) abort();
  return Promise.race([aborted.promise, work]).finally(() => signal?.removeEventListener('abort', abort));
}
