import type { Tool } from '@muster/runner';
import { z } from 'zod';

const input = z.object({ question: z.string().min(1), options: z.array(z.string()).optional() });

export const questionTool: Tool<z.infer<typeof input>> = {
  name: 'question',
  description: 'Ask a person and wait. Only for what you cannot find out or safely assume.',
  input,
  effect: 'wait',
  target: ({ question }) => question,
  async execute({ question, options }, context) {
    const { by, approved, text } = await context.ask({ kind: 'question', text: question, options });
    if (text || approved)
      return { status: 'done', output: `${by} answered: ${text || 'yes'}`, outcome: 'answered' };
    const output = 'No answer was given. Use your judgement, and say in your report what you assumed.';
    return { status: 'done', output, outcome: 'not answered' };
  },
};
