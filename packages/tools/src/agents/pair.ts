import { MusterError } from '@muster/events';
import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { childReport } from './child-report.ts';
import type { Workbench } from '../workbench.ts';

const input = z.object({
  name: z.string(),
  message: z.string().optional(),
  persona: z.string().optional(),
  reset: z.boolean().optional(),
});

export function pairTool({ delegation }: Workbench): Tool<z.infer<typeof input>> {
  return {
    name: 'pair',
    description:
      'Talk to a named peer on your model, for a second opinion. It reads your files and remembers all that was said to it in this thread. persona sets its outlook; reset clears its memory first.',
    input,
    effect: 'wait',
    target: ({ name, message }) => `${name}: ${message || 'reset'}`,
    subjects: ({ name }) => Promise.resolve([name.trim()]),
    async execute({ message = '', ...twin }, context) {
      if (message.trim() === '' && !twin.reset) throw new MusterError(`Give ${twin.name} a message.`);
      const child = await delegation.talkToTwin({ ...twin, message: message.trim() }, context);
      if (child) return childReport({ child });
      return { status: 'done', output: `${twin.name} has forgotten the conversation.`, outcome: 'reset' };
    },
  };
}
