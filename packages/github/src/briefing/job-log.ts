import { type Client, unlessRefused } from '../client.ts';
import { address, type Repo } from '../origin.ts';
import { JobLog } from './log-steps.ts';

const MOST_CHARACTERS_READ = 100_000_000;

/** Undefined once it has expired. */
export async function fetchJobLog(client: Client, repo: Repo, jobId: number): Promise<JobLog | undefined> {
  const request = { ...address(repo), job_id: jobId, request: { parseSuccessResponseBody: false } };
  const reply = await unlessRefused(client.rest.actions.downloadJobLogsForWorkflowRun(request));
  return reply?.data instanceof ReadableStream
    ? readJobLog(reply.data.pipeThrough(new TextDecoderStream()))
    : undefined;
}

export async function readJobLog(chunks: AsyncIterable<string>): Promise<JobLog> {
  const log = new JobLog();
  let unfinished = '';
  let read = 0;
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) log.read(line.endsWith('\r') ? line.slice(0, -1) : line);
    if ((read += chunk.length) > MOST_CHARACTERS_READ) break;
  }
  if (unfinished) log.read(unfinished);
  return log;
}
