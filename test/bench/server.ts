import { once } from 'node:events';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { type IssueHandle, startGitHub } from '../github/index.ts';
import { type Script, startScriptedModel } from '../models/scripted-model.ts';
import { writeFiles } from '../support/shop.ts';
import { launch, residentMiB } from './programs.ts';

const PATIENCE = { timeoutMs: 60_000 };
/** No measure should wait for a worker or be refused for its cost. */
const OWNERS = Array.from({ length: 200 }, (_, index) => `owner-${index}`);
const OPERATOR = `runs_at_once: 64\nowners: [${OWNERS.join(', ')}]\n`;

export type Server = Awaited<ReturnType<typeof startServer>>;

/** The installed `muster serve`, on a stand-in for GitHub. */
export async function startServer(installed: string, script: Script) {
  const [github, model] = await Promise.all([startGitHub(), startScriptedModel(script)]);
  const home = mkdtempSync(join(installed, 'server-'));
  writeFiles(home, { 'muster.yml': OPERATOR });
  const env = { ...github.env, ...model.env, MUSTER_HOME: home, HOST: '127.0.0.1', PORT: '0' };
  const child = launch(installed, ['muster', 'serve'], home, env);
  child.stderr.pipe(process.stderr);
  for await (const line of createInterface({ input: child.stdout })) {
    const url = /listening at (http:\/\/[^/]+)/.exec(line)?.[1];
    if (!url) continue;
    github.deliverTo(`${url}/api/github/webhooks`, { concurrency: 8 });
    break;
  }
  child.stdout.resume();

  const results = (thread: IssueHandle) =>
    thread.botComments().filter(({ body }) => body.includes('[receipt]'));
  const finished = (thread: IssueHandle, nth = 1) => github.until(() => results(thread)[nth - 1], PATIENCE);
  let owners = 0;

  return {
    github,
    model,
    finished,
    memoryMiB: () => residentMiB(child.pid!),
    /** Each has an owner of its own, and so its own allowance of writes. */
    createRepository: (files: Record<string, string>) =>
      github.createRepository({ owner: OWNERS[owners++], files }),

    /** So that the next question is about a commit that no run has seen. Nobody comments within half a second of a push. */
    async pushTo(target: { push(files: Record<string, string>): unknown }) {
      target.push({ 'NOTES.md': crypto.randomUUID() });
      await github.delivered();
      await sleep(500);
    },

    /** Comments, waits for the result, and gives all that happened meanwhile. Times count from the webhook. */
    async ask(thread: IssueHandle, comment: string) {
      await github.delivered();
      const [requestsBefore, callsBefore, nth] = [
        model.requests.length,
        github.requests.length,
        results(thread).length + 1,
      ];
      thread.comment(comment);
      const [began, beganAt] = [performance.now(), github.clock.now()];
      const result = await finished(thread, nth);
      const wholeMs = performance.now() - began;
      const requests = model.requests.slice(requestsBefore);
      const calls = github.requests
        .slice(callsBefore)
        .map((call) => ({ ...call, afterMs: call.at - beganAt }));
      const untilRequest = (index: number) => requests[index]!.times.arrived - began;
      return { result, requests, calls, wholeMs, untilRequest };
    },

    async [Symbol.asyncDispose]() {
      child.kill();
      await once(child, 'close');
      await Promise.all([github.close(), model.close()]);
    },
  };
}
