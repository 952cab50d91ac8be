import { MusterError } from '@muster/events';

const TIMEOUT_MS = 30_000;

/** A page as Markdown. A large one takes seconds to convert, which must not hold up the server's other work. */
export async function readHtml(html: string, url: string, signal: AbortSignal): Promise<string> {
  const { convertInThread } = await import('./markdown-thread.ts');
  return convertInThread({ html, url }, AbortSignal.any([signal, AbortSignal.timeout(TIMEOUT_MS)])).catch(
    (error: unknown) => {
      throw new MusterError(`${url} is too large or too deeply nested to be read. Look for a smaller page.`, {
        cause: error,
      });
    },
  );
}
