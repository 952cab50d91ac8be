import { redactSecrets, textOf } from '@muster/events';
import { DEFAULT_OUTPUT_TOKENS, type ModelReply, NoCallFits } from '@muster/models';
import { z } from 'zod';
import { dropToFallback, modelOf } from './fallback.ts';
import type { Runtime } from './runtime.ts';
import type { Tool } from './tool.ts';

const input = z.strictObject({ prompt: z.string().min(1), system: z.string().optional() });
type Input = z.infer<typeof input>;

/** A code agent's only way to a model. Being a tool, each call is in the log and under the ceilings. */
export function generateTool(runtime: Runtime, onNoMoney: (error: NoCallFits) => void): Tool<Input> {
  const { state } = runtime.journal;

  async function ask({ prompt, system }: Input, signal: AbortSignal): Promise<ModelReply> {
    const choice = modelOf(state);
    try {
      return await runtime.models.call({
        choice,
        system: system ?? state.spec.agent.prompt,
        messages: [{ role: 'user', text: prompt }],
        tools: [],
        mayCallTools: false,
        maxOutputTokens: state.spec.agent.maxOutputTokens ?? DEFAULT_OUTPUT_TOKENS,
        cacheKey: `${state.spec.source.repository}/${state.spec.agent.name}`,
        // Code writes its own report, so no money is held back for one.
        meter: runtime.meter('report'),
        signal,
      });
    } catch (error) {
      await dropToFallback(runtime, error);
      if (modelOf(state).model !== choice.model) return ask({ prompt, system }, signal);
      if (error instanceof NoCallFits) onNoMoney(error);
      throw error;
    }
  }

  return {
    name: 'generate',
    description: 'Ask the agent’s model.',
    input,
    effect: 'read',
    target: ({ prompt }) => redactSecrets(prompt).slice(0, 200).toWellFormed(),
    async execute(call, { signal }) {
      await dropToFallback(runtime);
      const { parts, truncated } = await ask(call, signal);
      return truncated
        ? { status: 'failed', outcome: 'cut off', output: 'The reply was cut off at its output limit.' }
        : { status: 'done', outcome: 'answered', output: textOf(parts) };
    },
  };
}
