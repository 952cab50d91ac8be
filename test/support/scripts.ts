import { once } from 'node:events';
import type { Script, SeenRequest, Turn } from '../models/scripted-model.ts';

export const call = (tool: string, input: object, text?: string): Turn => ({
  text,
  calls: [{ tool, input }],
});
export const bash = (command: string) => call('bash', { command });
export const read = (path: string) => call('read', { path });
export const write = (path: string, content: string) => call('write', { path, content });
export const edit = (path: string, old: string, replacement: string) =>
  call('edit', { path, old, new: replacement });
export const say = (text: string): Turn => ({ text });

export const FIX_CART = edit('src/cart.js', '/ 10;', '/ 100;');
export const CART_REPORT =
  '`applyDiscount` divides the percentage by 10 instead of 100 (src/cart.js:6), so 10% off 200 gives 0. It now divides by 100.';
export const DEBUG_CART = [read('src/cart.js'), FIX_CART, bash('node --test'), say(CART_REPORT)];

export const verdict = (fields: object): Turn => say(JSON.stringify({ objections: [], ...fields }));
export const APPROVE = verdict({ verdict: 'approved' });

/** A model call that is never answered. */
export const hang: Script = async ({ signal }) => {
  await once(signal, 'abort');
  return say('Too late.');
};

export function isReview({ tools, system }: SeenRequest) {
  return tools.length === 0 && /review/i.test(system);
}

/** Plays an agent's turns in order, repeating the last, and answers as its reviewer. */
export function playing(turns: (Turn | Script)[], reviewer: Turn | Script = APPROVE): Script {
  return (request) => {
    const turn = isReview(request) ? reviewer : turns[Math.min(request.turn, turns.length - 1)]!;
    return typeof turn === 'function' ? turn(request) : turn;
  };
}

export function lastText({ messages }: SeenRequest) {
  return messages.at(-1)?.text ?? '';
}
