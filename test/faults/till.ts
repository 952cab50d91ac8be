import type { Script, Turn } from '../models/scripted-model.ts';
import { agentFile } from '../support/casts.ts';

/** A project whose check takes milliseconds, with agents of its own. */
export const TILL = {
  'check.sh':
    'total=$(sh total.sh)\n[ "$total" = 180 ] || { echo "total.sh:1: Error: the total is $total"; exit 1; }\n',
  'total.sh': 'echo 180\n',
  rate: '180\n',
  '.github/agents/lead.md': agentFile('tools: read, write, task'),
  '.github/agents/writer.md': agentFile('tools: read, write, question'),
  '.github/agents/operator.md': agentFile('tools: write, bash'),
  '.github/agents/greeter.md': agentFile('tools: []'),
};

export const RED_JOB = { command: 'sh check.sh', output: 'total.sh:1: Error: the total is 18' };

/** Plays turns in order, and plays one again when it is told that its call was interrupted. */
export function persistently(turns: (Turn | Script)[]): Script {
  return (request) => {
    const setbacks = request.messages.filter(({ text }) => text.startsWith('Interrupted')).length;
    const turn = turns[Math.min(request.turn - setbacks, turns.length - 1)]!;
    return typeof turn === 'function' ? turn(request) : turn;
  };
}
