import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startScriptedModel } from '../models/scripted-model.ts';
import { call, CART_REPORT, FIX_CART, playing, read, say } from '../support/scripts.ts';
import { BROKEN_SHOP } from '../support/shop.ts';
import { median, rounded, stepTimes } from './figures.ts';
import { newCheckout } from './programs.ts';

const RUNS = 10;
// The first step may still be waiting for the checkout, so it is left out of the figures.
const TURNS = [
  read('package.json'),
  call('grep', { pattern: 'applyDiscount' }),
  read('src/cart.js'),
  FIX_CART,
  say(CART_REPORT),
];

/** Runs one after another in a program that stays up. */
export async function measureLibrary(installed: string) {
  const program = `
    import { createMuster } from 'muster-agents';
    await using muster = await createMuster({ directory: ${JSON.stringify(newCheckout(installed, BROKEN_SHOP))} });
    for (let run = 0; run < ${RUNS}; run++) {
      console.log(performance.timeOrigin + performance.now());
      await muster.run({ agent: 'debugger', task: 'Fix the discount.', review: false });
    }`;
  const model = await startScriptedModel(playing(TURNS));
  const env = { PATH: process.env.PATH, MUSTER_HOME: join(installed, 'library'), ...model.env };
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', program], {
    cwd: installed,
    env,
  }).finally(() => model.close());

  const runs = stdout
    .trim()
    .split('\n')
    .map((began, index) => {
      const requests = model.requests.slice(index * TURNS.length, (index + 1) * TURNS.length);
      return [
        performance.timeOrigin + requests[0]!.times.arrived - Number(began),
        ...stepTimes(requests).slice(1),
      ];
    });
  const measures = ['run() to first request, ms', 'grep step, ms', 'read step, ms', 'edit step, ms'];
  console.table(
    Object.fromEntries(
      measures.map((name, index) => [name, rounded(median(runs.map((run) => run[index]!)))]),
    ),
  );
}
