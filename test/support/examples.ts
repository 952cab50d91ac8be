import type { Script } from '../models/scripted-model.ts';
import { together, toolOutputs } from './casts.ts';
import { bash, CART_REPORT, FIX_CART, lastText, playing, read, say } from './scripts.ts';

const pool: Script = (request) => {
  const { system, tools, turn } = request;
  if (tools.includes('audit')) {
    const calls = together(
      { tool: 'explore', input: { prompt: 'Where is the discount?' } },
      { tool: 'audit', input: { path: 'src/cart.js' } },
      { tool: 'reword', input: { prompt: 'It divides by 10.' } },
    );
    return turn === 0 ? calls : say(toolOutputs(request).join('\n'));
  }
  if (system.startsWith('Reword')) return say('Discounts are ten times too large.');
  if (!system.includes('handling money')) return say('In the cart.');
  return turn === 0 ? read('src/cart.js') : say(/\(amount \* percent\) \/ \d+/.exec(lastText(request))![0]);
};

const locator = playing([say(JSON.stringify({ path: 'src/cart.js', cause: 'It divides by 10.' }))]);
const fixer = playing([bash('node --test'), FIX_CART, say(CART_REPORT)]);

/** For each file in examples/: the model that plays it in the broken shop, and what it must print. */
export const EXAMPLES: Record<string, { script: Script; prints: RegExp }> = {
  pool: {
    script: pool,
    prints: /^In the cart\.\n\(amount \* percent\) \/ 10\nDiscounts are ten times too large\.$/,
  },
  pipeline: {
    script: (request) => (request.system.startsWith('Find the file') ? locator : fixer)(request),
    prints: /^Suspect: src\/cart\.js\n {2}bash node --test\n[^]*Proved, and applied to src\/cart\.js\.$/,
  },
  'fan-out': {
    script: (request) => say(`${/Into (\w+)/.exec(lastText(request))![1]} words`),
    prints: /^French words\nGerman words\nPolish words\n\$0\.0\d*[1-9]\d* in all$/,
  },
};
