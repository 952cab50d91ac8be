// Times a command that does nothing, in the sandbox and out of it: node test/bench/sandbox.ts
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { createSandbox, openEmptySession } from '@muster/sandbox';
import { median, rounded } from './figures.ts';

const REPEATS = 100;

await using session = await openEmptySession(createSandbox({ env: process.env }));
await time('in the sandbox', async () => {
  const { exitCode } = await session.run({ script: 'true', timeoutMs: 10_000 });
  if (exitCode !== 0) throw new Error(`The command exited with ${exitCode}.`);
});
await time('bare bash', () => promisify(execFile)('bash', ['-c', 'true']));

async function time(name: string, command: () => Promise<unknown>) {
  const times: number[] = [];
  for (let repeat = 0; repeat < REPEATS; repeat += 1) {
    const started = performance.now();
    await command();
    times.push(performance.now() - started);
  }
  console.log(`${rounded(median(times))} ms  ${name}`);
}
