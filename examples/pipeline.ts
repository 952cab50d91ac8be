// A pipeline, in which one agent's typed output is the next one's input: node pipeline.ts "10% off 200 gives 0"
import { createMuster } from 'muster-agents';
import { z } from 'zod';

const suspect = z.object({ path: z.string(), cause: z.string() });
const muster = await createMuster();

const found = await muster.run({
  agent: {
    name: 'locator',
    prompt: 'Find the file that causes the fault.',
    tools: ['read', 'glob', 'grep'],
    model: 'fast',
    output: suspect,
  },
  task: process.argv[2] ?? 'The tests fail.',
  budget: { usd: 0.1 },
});
if (!found.output) throw new Error(found.detail);
console.log(`Suspect: ${found.output.path}`);

const fixed = await muster.run({
  agent: {
    name: 'fixer',
    prompt: 'Run the tests, mend the fault with the smallest change, and run them again.',
    tools: ['read', 'edit', 'bash'],
    input: suspect,
  },
  input: found.output,
  budget: { usd: 1, fallbackModel: 'fast' },
  onEvent: (event) => event.type === 'tool_started' && console.log(`  ${event.tool} ${event.target}`),
});
console.log(fixed.report);

// Muster itself saw the tests fail without the change and pass with it.
if (fixed.proof?.status === 'proved') {
  await muster.apply(fixed.id);
  console.log(`Proved, and applied to ${fixed.change?.files.join(', ')}.`);
}
await muster.close();
