import { z } from 'zod';

export const thinkingLevelSchema = z.enum(['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']);
export type ThinkingLevel = z.infer<typeof thinkingLevelSchema>;

/** What a person can ask for. `ultra` thinks hard, and has an agent that can delegate fan its work out. */
export const THINKING_OPTIONS = [...thinkingLevelSchema.options, 'ultra'] as const;
export type ThinkingOption = (typeof THINKING_OPTIONS)[number];

const chooserSchema = z.enum(['request', 'agent', 'parent', 'settings', 'default']);
export type Chooser = z.infer<typeof chooserSchema>;

export const modelChoiceSchema = z.object({
  /** `provider/id`. */
  model: z.string(),
  modelChosenBy: chooserSchema,
  thinking: thinkingLevelSchema,
  thinkingChosenBy: chooserSchema,
  /** What the agent's `fallback_model` stands for. */
  fallback: z.object({ model: z.string(), thinking: thinkingLevelSchema }).optional(),
  /** Wishes that were passed over, and why. */
  notes: z.array(z.string()),
});
export type ModelChoice = z.infer<typeof modelChoiceSchema>;
