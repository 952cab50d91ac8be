import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { digestStream } from '@muster/digest';
import type { Check } from '@muster/events';
import { type Client, unlessRefused } from '../client.ts';
import { address, type Repo } from '../origin.ts';

const MOST_CHARACTERS_READ = 100_000_000;
const TIMESTAMP = /^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z /;
/** The runner echoes each line of a step's script in this colour. */
const SCRIPT_COLOUR = '\u001B[36;1m';

export interface JobLog {
  text: string;
  check?: Check;
  /** The base commit, when the job checked out a merge. */
  mergedWith?: string;
}

/** Streams a job's log into a digest, noting on the way which script failed. Undefined once it has expired. */
export async function readJobLog(client: Client, repo: Repo, jobId: number): Promise<JobLog | undefined> {
  const request = { ...address(repo), job_id: jobId, request: { parseSuccessResponseBody: false } };
  const reply = await unlessRefused(client.rest.actions.downloadJobLogsForWorkflowRun(request));
  if (!(reply?.data instanceof ReadableStream)) return undefined;

  const facts = new JobFacts();
  const input = Readable.from(reply.data);
  async function* notedLines(): AsyncGenerator<string> {
    let read = 0;
    for await (const line of createInterface({ input, crlfDelay: Infinity })) {
      facts.note(line);
      yield `${line}\n`;
      if ((read += line.length) > MOST_CHARACTERS_READ) break;
    }
    input.destroy();
  }

  const { text } = await digestStream(notedLines());
  const { failedScript: command, platform, mergedWith } = facts;
  return {
    text,
    mergedWith,
    check: command ? { command, source: 'ci', failure: text, platform } : undefined,
  };
}

class JobFacts {
  failedScript: string | undefined;
  mergedWith: string | undefined;
  platform: Check['platform'];
  #script: string[] = [];
  #isInHeader = false;

  note(raw: string): void {
    const line = raw.replace(TIMESTAMP, '');
    if (line.startsWith('##[group]Run ')) {
      this.#script = [];
      this.#isInHeader = true;
    } else if (line.startsWith('##[endgroup]')) {
      this.#isInHeader = false;
    } else if (this.#isInHeader && line.startsWith(SCRIPT_COLOUR)) {
      this.#script.push(stripVTControlCharacters(line));
    } else if (line.startsWith('##[error]Process completed with exit code')) {
      this.failedScript ??= this.#script.join('\n').trim();
    } else {
      this.mergedWith ??= /^HEAD is now at \w+ Merge \w{40} into (\w{40})/.exec(line)?.[1];
      this.platform ??= platformOf(/^Image: (\w+)/.exec(line)?.[1]);
    }
  }
}

function platformOf(image: string | undefined): Check['platform'] {
  if (image === 'macos' || image === 'windows') return image;
  return image ? 'linux' : undefined;
}
