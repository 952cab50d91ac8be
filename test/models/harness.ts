import { randomUUID } from 'node:crypto';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Ledger } from '@muster/budget';
import type { Charge, Message, ReplyPart, ThinkingLevel } from '@muster/events';
import { createModels, type ModelRequest, type ModelSettings } from '@muster/models';
import { openStore } from '@muster/store';
import { onTestFinished } from 'vitest';
import { type Script, type ScriptedProvider, startScriptedModel } from './scripted-model.ts';

const store = await openStore({ home: await mkdtemp(join(tmpdir(), 'muster-models-')) });
export const ledger: Ledger = store.ledger();

const READ = {
  name: 'read',
  description: 'Reads a file.',
  inputSchema: { type: 'object', properties: { path: { type: 'string' } } },
};

export function account(ceiling: number) {
  return { id: randomUUID(), label: "this run's ceiling", ceiling };
}

export async function scripted(script: Script, provider?: ScriptedProvider) {
  const server = await startScriptedModel(script, provider);
  onTestFinished(() => server.close());
  return server;
}

interface RunOptions {
  model?: string;
  thinking?: ThinkingLevel;
  ceiling?: number;
  holdBack?: number;
  shared?: ReturnType<typeof account>;
}

/** One run's calls, on the real ledger. */
export function startRun(
  settings: ModelSettings,
  options: RunOptions = {},
  models = createModels({ backOffMs: 1, ...settings }),
) {
  const { model = 'default', thinking, ceiling = 2_000_000, holdBack = 0, shared } = options;
  const own = account(ceiling);
  const charges: Charge[] = [];
  const request: ModelRequest = {
    choice: models.choose({
      models: [{ name: model, by: 'request' }],
      thinking: thinking ? [{ level: thinking, by: 'request' }] : [],
    }),
    system: 'You fix bugs.',
    messages: [{ role: 'user', text: 'Why does it fail?' }],
    tools: [READ],
    mayCallTools: true,
    maxOutputTokens: 8192,
    cacheKey: own.id,
    signal: new AbortController().signal,
    meter: {
      ledger,
      runId: own.id,
      accounts: () => (shared ? [own, shared] : [own]),
      holdBack,
      onCharge: async (charge) => void charges.push(charge),
    },
  };

  return {
    own,
    charges,
    request,
    committed: async () => (await ledger.balances([own]))[0]!.committed,
    call: (changes: Partial<ModelRequest> = {}) => models.call({ ...request, ...changes }),
    /** Calls, then appends the reply and a result for each tool call, as an agent loop does. */
    async step(output = 'contents') {
      const reply = await models.call(request);
      if (reply.inputTokens > 0)
        request.counted = { messages: request.messages.length, inputTokens: reply.inputTokens };
      request.messages.push({ role: 'assistant', parts: reply.parts }, ...resultsOf(reply.parts, output));
      return reply;
    },
  };
}

function resultsOf(parts: ReplyPart[], output: string): Message[] {
  return parts
    .filter((part) => part.type === 'tool-call')
    .map(({ toolCallId, toolName }) => ({ role: 'tool', toolCallId, toolName, output, failed: false }));
}
