import { setTimeout as sleep } from 'node:timers/promises';
import { statusOf } from '@muster/github';
import { ProbotOctokit } from 'probot';

const API_VERSION = '2022-11-28';
const RETRY_DELAYS_MS = [100, 1000];
const TIMEOUT_MS = 120_000;

/**
 * Probot's own throttle would make reads queue behind writes, and its retries could post a comment twice.
 * The outbox paces and repeats writes; here only reads are repeated.
 */
export const MusterOctokit: typeof ProbotOctokit = ProbotOctokit.plugin((octokit) => {
  octokit.hook.wrap('request', async (request, options) => {
    options.headers['x-github-api-version'] = API_VERSION;
    for (let attempt = 0; ; attempt += 1) {
      try {
        options.request = { ...options.request, signal: AbortSignal.timeout(TIMEOUT_MS) };
        return await request(options);
      } catch (error) {
        const delayMs = RETRY_DELAYS_MS[attempt];
        if (options.method !== 'GET' || (statusOf(error) ?? 0) < 500 || delayMs === undefined) throw error;
        await sleep(delayMs);
      }
    }
  });
}).defaults((options: object) => ({ ...options, throttle: { enabled: false }, retry: { enabled: false } }));
