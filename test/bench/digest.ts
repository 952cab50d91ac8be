// Scores the log digest on labelled logs, then times it: node test/bench/digest.ts <folder>
// The folder holds, at any depth, each `name.log` beside a `name.json` of `{project, mustKeep}`.
import { createHash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { digest, digestStream } from '@muster/digest';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { z } from 'zod';

const STREAMED_BYTES = 100e6;
const labelsSchema = z.object({ project: z.string(), mustKeep: z.array(z.string()).nonempty() });

const folder = process.argv[2] ?? '';
const logs = folder ? globSync(join(folder, '**/*.log')).sort() : [];
if (logs.length === 0) {
  console.error('No logs found. Usage: node test/bench/digest.ts <folder of .log and .json pairs>');
  process.exit(2);
}

const scores = logs.map(score);
const groups = {
  ...Object.groupBy(scores, ({ project }) => (isHeldOut(project) ? 'held out' : 'tuning')),
  ...Object.groupBy(scores, ({ set }) => set),
  all: scores,
};
console.table(Object.fromEntries(Object.entries(groups).map(([name, group]) => [name, summarise(group)])));
await timeStream();

function score(path: string) {
  const { project, mustKeep } = labelsSchema.parse(
    JSON.parse(readFileSync(path.replace(/log$/, 'json'), 'utf8')),
  );
  const { text } = digest(readFileSync(path, 'utf8'));
  return {
    project,
    set: dirname(path).split('/').at(-1)!,
    kept: mustKeep.filter((label) => text.includes(label)).length / mustKeep.length,
    tokens: countTokens(text, { disallowedSpecial: new Set() }),
  };
}

/** One project's logs are much alike, so a third of the projects are kept out of tuning whole. */
function isHeldOut(project: string) {
  return createHash('sha256').update(project).digest().readUInt8() % 3 === 0;
}

function summarise(group: typeof scores) {
  const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;
  return {
    projects: new Set(group.map(({ project }) => project)).size,
    logs: group.length,
    'kept %': Number((100 * mean(group.map(({ kept }) => kept))).toFixed(1)),
    'mean tokens': Math.round(mean(group.map(({ tokens }) => tokens))),
    'most tokens': Math.max(...group.map(({ tokens }) => tokens)),
  };
}

async function timeStream() {
  const contents = logs.map((path) => readFileSync(path));
  async function* repeated() {
    for (let sent = 0, turn = 0; sent < STREAMED_BYTES; turn += 1) {
      const chunk = contents[turn % contents.length]!.subarray(0, STREAMED_BYTES - sent);
      sent += chunk.length;
      yield chunk;
    }
  }
  const started = performance.now();
  const cpuBefore = process.cpuUsage();
  const { lines } = await digestStream(repeated());
  const { user, system } = process.cpuUsage(cpuBefore);
  const elapsed = Math.round(performance.now() - started);
  console.log(`100 MB (${lines} lines): ${elapsed} ms, ${Math.round((user + system) / 1000)} ms of CPU`);
}
