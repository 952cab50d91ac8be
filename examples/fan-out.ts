// A fan-out, with a process and a ceiling for each run: node fan-out.ts "Good morning"
import { createMuster } from 'muster-agents';

const muster = await createMuster({
  isolation: 'subprocess',
  agents: [
    {
      name: 'translator',
      prompt: 'Reply with the translation alone.',
      model: 'fast',
      budget: { usd: 0.02, outputTokens: 500 },
    },
  ],
});

const text = process.argv[2] ?? 'Good morning';
const signal = AbortSignal.timeout(60_000);
const results = await Promise.all(
  ['French', 'German', 'Polish'].map((language) =>
    muster.run({ agent: 'translator', task: `Into ${language}: ${text}`, review: false, signal }),
  ),
);

for (const { status, report, detail } of results) console.log(status === 'completed' ? report : detail);
console.log(`$${results.reduce((sum, { costUsd }) => sum + costUsd, 0).toFixed(6)} in all`);
await muster.close();
