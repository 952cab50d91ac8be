import { z } from 'zod';
import { dollars, flag, strings } from './values.ts';

/** One entry of `on:`. */
export const ruleSchema = z
  .strictObject({
    check_failed: z
      .union([flag, strings], 'expected true, or the names of checks')
      .optional()
      .describe('Any check that fails on a pull request, or those with these names.'),
    label: strings.optional().describe('A label that is put on an issue or pull request.'),
    agent: z.string('expected an agent’s name').describe('The agent to start.'),
    task: z.string().optional().describe('What to tell it.'),
    max_cost: dollars.optional().describe('The cost ceiling of each run.'),
  })
  .refine((rule) => rule.check_failed !== undefined || rule.label, 'a rule needs `check_failed` or `label`');

export type Rule = z.output<typeof ruleSchema>;
