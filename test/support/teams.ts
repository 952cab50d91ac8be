import type { Script, SeenRequest, Turn } from '../models/scripted-model.ts';
import { APPROVE, isReview, playing, say, write } from './scripts.ts';

export const role = (name: string, fields: object = {}) => ({
  name,
  responsibility: `Write ${name}.txt.`,
  tools: ['read', 'write'],
  model: 'fast',
  max_cost: 0.5,
  ...fields,
});

export const proposal = (specialists: object[], command = 'sh check.sh'): Turn =>
  say(JSON.stringify({ command, specialists }));

/** `planner`, `resolver`, `mender`, `reviewer`, a specialist's role, or `other`. */
export function speaker(request: SeenRequest) {
  if (request.system.startsWith('You design a team')) return 'planner';
  if (request.system.startsWith('You merge the work')) return 'resolver';
  if (request.system.startsWith('You answer a reviewer')) return 'mender';
  if (isReview(request)) return 'reviewer';
  return /## Your responsibility, as ([\w-]+)/.exec(request.messages[0]!.text)?.[1] ?? 'other';
}

/** Plays each speaker's turns. A specialist with none writes a file of its own name. */
export function cast(parts: Record<string, (Turn | Script)[]>): Script {
  return (request) => {
    const name = speaker(request);
    const usual = [write(`${name}.txt`, `${name}\n`), say(`Report of ${name}.`)];
    return playing(parts[name] ?? usual, parts.reviewer?.[0] ?? APPROVE)(request);
  };
}
