import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { count } from '../shared/wording.ts';

const input = z.object({
  items: z.array(z.object({ text: z.string(), done: z.boolean().optional() })).max(20),
});

/** The transcript is the list's only home, so it survives a resumed run. */
export const todoTool: Tool<z.infer<typeof input>> = {
  name: 'todo',
  description: 'Replace your checklist for a long task.',
  input,
  effect: 'read',
  target: ({ items }) => items.find(({ done }) => !done)?.text ?? count(items.length, 'item'),
  execute({ items }) {
    const checklist = items.map(({ text, done }) => `- [${done ? 'x' : ' '}] ${text}`).join('\n');
    const outcome = `${items.filter(({ done }) => done).length} of ${items.length} done`;
    return Promise.resolve({ status: 'done', output: checklist || 'The checklist is empty.', outcome });
  },
};
