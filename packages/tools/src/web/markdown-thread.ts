import { once } from 'node:events';
import { parentPort, Worker, workerData } from 'node:worker_threads';

// This file is also the thread's own program. Import it only with `import()`, so that the bundle keeps it apart.
const job: { html: string; url: string } | undefined = workerData?.markdownJob;
if (job)
  void import('./to-markdown.ts').then(({ toMarkdown }) =>
    parentPort?.postMessage(toMarkdown(job.html, job.url)),
  );

export async function convertInThread(
  markdownJob: { html: string; url: string },
  signal: AbortSignal,
): Promise<string> {
  await using thread = new Worker(new URL(import.meta.url), {
    workerData: { markdownJob },
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: 1024 },
  });

  const [markdown] = await once(thread, 'message', { signal });
  return String(markdown);
}
