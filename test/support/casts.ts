import type { Script, SeenRequest, Turn } from '../models/scripted-model.ts';
import { APPROVE, isReview, playing } from './scripts.ts';

export const task = (agent: string, words: string, more: object = {}) => ({
  tool: 'task',
  input: { agent, task: words, ...more },
});
export const together = (...calls: NonNullable<Turn['calls']>): Turn => ({ calls });

/** Whether a request's conversation was opened by a message that ends in these words. */
export const isAbout = (words: string) => (request: SeenRequest) =>
  !isReview(request) && request.messages[0]!.text.endsWith(words);

/** Plays several agents at once, each known by the last words of its task. */
export function cast(parts: Record<string, (Turn | Script)[]>): Script {
  return (request) => {
    if (isReview(request)) return APPROVE;
    const part = Object.entries(parts).find(([words]) => isAbout(words)(request));
    if (!part) throw new Error(`Nobody plays: ${request.messages[0]!.text}`);
    return playing(part[1])(request);
  };
}

export function toolOutputs(request: SeenRequest | undefined) {
  return request!.messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
}

export function agentFile(header: string) {
  return `---\n${header}\n---\nDo as you are asked.\n`;
}
