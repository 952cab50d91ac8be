// A pool of specialists, as tools for your own AI SDK loop: node pool.ts "Is the discount right?"
import { openai } from '@ai-sdk/openai';
import { generateText, isStepCount, ToolLoopAgent } from 'ai';
import { createMuster } from 'muster-agents';
import { z } from 'zod';

const model = openai('gpt-5-mini');
const muster = await createMuster();
const each = { budget: { usd: 0.25 }, review: false };

const tools = {
  // A built-in agent, by name.
  explore: muster.asTool('explorer', each),
  // One defined here, with a typed input and rules of its own.
  audit: muster.asTool(
    {
      name: 'auditor',
      description: 'Checks one file for mistakes in handling money.',
      prompt: 'Read the file. Report each mistake in handling money, with its path:line.',
      tools: ['read'],
      permissions: { read: { 'customers/**': 'deny' } },
    },
    { ...each, input: z.object({ path: z.string() }), prompt: ({ path }) => `Audit ${path}.` },
  ),
  // An AI SDK agent that you already have, now with a ceiling and a transcript.
  reword: muster.asTool(new ToolLoopAgent({ id: 'editor', model, instructions: 'Reword it plainly.' }), {
    ...each,
    description: 'Rewords a finding for someone who does not read code.',
  }),
};

const prompt = process.argv[2] ?? 'Does this project handle money correctly?';
const { text } = await generateText({
  model,
  tools,
  prompt,
  maxOutputTokens: 4000,
  stopWhen: isStepCount(6),
});
console.log(text);
await muster.close();
