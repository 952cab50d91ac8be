import type { Dialect } from './dialect.ts';

export const opencode: Dialect = {
  keys: { permissions: ['permission'], max_steps: ['steps'], disabled: ['disable'] },
  tools: [
    [['glob'], 'list'],
    [['edit', 'write'], 'patch apply_patch'],
  ],
};
