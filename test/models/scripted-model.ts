import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { type ChatCompletionRequest, type FixtureResponse, LLMock } from '@copilotkit/aimock';
import { refusalOf, signatureAt } from './refusals.ts';
import { type Arrival, type SeenRequest, seenRequest } from './seen-request.ts';

export type { SeenRequest };

export interface Turn {
  /** Signed as Claude signs it, so that it is refused after any change to what came before. */
  thought?: string;
  text?: string;
  calls?: { tool: string; input: unknown }[];
  /** Default: a token for every four bytes, within the output limit. A stated count is reported as it is. */
  usage?: { input?: number; output?: number } | 'none';
  /** Answers with this HTTP error, and asks for no wait before a retry. */
  status?: number;
  /** The words of that error. */
  error?: string;
}

export type Script = (request: SeenRequest) => Turn | Promise<Turn>;

export interface ScriptedModel {
  /** A dummy key and a loopback base URL for the one provider. */
  env: Record<string, string>;
  requests: SeenRequest[];
  close(): Promise<void>;
}

const KEY = 'dummy-key-for-the-scripted-model';
const ENVIRONMENTS = {
  anthropic: (url: string) => ({ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url }),
  openai: (url: string) => ({ OPENAI_API_KEY: KEY, OPENAI_BASE_URL: `${url}/v1` }),
  google: (url: string) => ({
    GOOGLE_GENERATIVE_AI_API_KEY: KEY,
    GOOGLE_GENERATIVE_AI_BASE_URL: `${url}/v1beta`,
  }),
  ollama: (url: string) => ({ OLLAMA_BASE_URL: url }),
};
export type ScriptedProvider = keyof typeof ENVIRONMENTS;

/**
 * A model that follows `script`, over HTTP. aimock speaks each provider's protocol. The server in front of it keeps
 * what aimock does not pass on: the body as it was sent, and the moment that the client hangs up.
 * If the script throws, the client gets a 400 and `close` throws the same error.
 */
export async function startScriptedModel(
  script: Script,
  provider: ScriptedProvider = 'anthropic',
): Promise<ScriptedModel> {
  const requests: SeenRequest[] = [];
  const scriptErrors: unknown[] = [];
  const open = new Map<string, Arrival>();
  let received = 0;

  async function answer(chat: ChatCompletionRequest): Promise<FixtureResponse> {
    const request = seenRequest(chat, open.get(chat._context!)!);
    requests.push(request);
    const refusal = refusalOf(request.body);
    if (refusal) return responseOf({ status: 400, error: refusal }, request);
    try {
      return responseOf(await script(request), request);
    } catch (error) {
      if (!request.signal.aborted) scriptErrors.push(error);
      return responseOf({ status: 400, error: `The script threw ${String(error)}` }, request);
    }
  }

  async function relay(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const id = String(++received);
    const hangUp = new AbortController();
    outgoing.on('close', () => outgoing.writableEnded || hangUp.abort());
    const body = await readText(incoming);
    const times: Arrival['times'] = { arrived: performance.now() };
    open.set(id, { path: incoming.url!, rawBody: body, signal: hangUp.signal, times });
    const headers = { 'content-type': 'application/json', 'x-aimock-context': id };
    const response = await fetch(mock.url + incoming.url, {
      method: 'POST',
      headers,
      body,
      signal: hangUp.signal,
    });
    const reply = await response.text();
    open.delete(id);
    outgoing.writeHead(response.status, {
      'content-type': response.headers.get('content-type')!,
      'retry-after': '0',
    });
    times.answered = performance.now();
    outgoing.end(reply);
  }

  const mock = new LLMock({ host: '127.0.0.1', port: 0, chunkSize: 4096, journalMaxEntries: 1 });
  mock.addFixture({ match: { predicate: () => true }, response: answer });
  await mock.start();
  const server = createServer(
    (incoming, outgoing) => void relay(incoming, outgoing).catch(() => outgoing.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    env: ENVIRONMENTS[provider](`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
    requests,
    async close() {
      server.close().closeAllConnections();
      await mock.stop();
      if (scriptErrors.length > 0) throw scriptErrors[0];
    },
  };
}

function responseOf(turn: Turn, request: SeenRequest): FixtureResponse {
  if (turn.status) return { status: turn.status, error: { message: turn.error ?? 'Scripted failure' } };

  const toolCalls = (turn.calls ?? []).map(({ tool, input }) => ({
    name: tool,
    arguments: JSON.stringify(input),
  }));
  const written = Buffer.byteLength((turn.text ?? '') + JSON.stringify(toolCalls));
  const estimate = {
    input: request.inputTokens,
    output: Math.min(Math.ceil(written / 4), request.maxOutputTokens),
  };
  const { input, output } = turn.usage === 'none' ? { input: 0, output: 0 } : { ...estimate, ...turn.usage };
  const usage = {
    input_tokens: input,
    output_tokens: output,
    prompt_tokens: input,
    completion_tokens: output,
    promptTokenCount: input,
    candidatesTokenCount: output,
  };

  const thought = turn.thought
    ? { reasoning: turn.thought, reasoningSignature: signatureAt(request.body) }
    : {};
  if (toolCalls.length === 0) return { ...thought, content: turn.text ?? '', usage };
  // Gemini has no finish reason of its own for tool calls.
  const finishReason = 'contents' in request.body ? 'stop' : undefined;
  return { ...thought, ...(turn.text ? { content: turn.text } : {}), toolCalls, usage, finishReason };
}
