import assert from 'node:assert/strict';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { CART_REPORT, lastText, playing, say } from '../support/scripts.ts';
import { BROKEN_SHOP } from '../support/shop.ts';
import { extendsEarlier, median, resultsIn, rounded, stepTimes, sum, tokensOf } from './figures.ts';
import { CLAUDE_CODE, type Harness, MUSTER, PI } from './harnesses.ts';
import { newCheckout, runInTerminal } from './programs.ts';

const HARNESSES = { Muster: MUSTER, 'Claude Code': CLAUDE_CODE, pi: PI };
const ROUNDS = 9;
const FAILING_LINE = '0 !== 180';

/** Two megabytes, with the one failure in the middle. */
const NOISY_TESTS = `noise() { seq -f "✔ stock item %g keeps its price after a restock (0.12ms)" "$1" "$2"; }
noise 1 16000; node --test; status=$?; noise 16001 32000; exit $status
`;

type Run = Awaited<ReturnType<typeof fixCart>>;

/** The same two tasks through each command line, taking turns so that all meet the same load. */
export async function measureTerminal(installed: string) {
  const entrants = Object.entries(HARNESSES).map(([name, harness]) => ({ name, harness, runs: [] as Run[] }));
  // This run also fills each program's caches.
  const noisy: Run[] = [];
  for (const { harness } of entrants)
    noisy.push(await fixCart(installed, harness, 'sh noisy.sh', { 'noisy.sh': NOISY_TESTS }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { harness, runs } of entrants) runs.push(await fixCart(installed, harness, 'node --test'));
  }

  const columns = entrants.map(({ runs }, index) => figuresOf(runs, noisy[index]!));
  const rows = Object.keys(columns[0]!).map((measure) => {
    const [own, ...peers] = columns.map((column) => column[measure]!);
    const cells = entrants.map(({ name }, index) => [name, rounded(columns[index]![measure]!)]);
    const best = Math.min(...peers);
    return [
      measure,
      { ...Object.fromEntries(cells), ...(best > 0 && { 'Muster / best peer': rounded(own! / best) }) },
    ];
  });
  console.table(Object.fromEntries(rows));
  const briefing = entrants[0]!.runs[0]!.requests[0]!.messages[0]!.text.split('## Your task')[0]!;
  console.log(`Muster’s briefing is ${countTokens(briefing)} tokens of each request.`);
}

async function fixCart(installed: string, harness: Harness, firstCommand: string, files = {}) {
  const turns = [
    harness.bash(firstCommand),
    harness.grep('applyDiscount'),
    harness.read('src/cart.js'),
    harness.edit('src/cart.js', '/ 10;', '/ 100;'),
    harness.bash('node --test'),
    say(CART_REPORT),
  ];
  const directory = newCheckout(installed, { ...BROKEN_SHOP, ...files });
  const run = await runInTerminal(installed, harness, directory, playing(turns));
  assert.equal(run.requests.length, turns.length);
  assert.match(resultsIn(run.requests.at(-1)!), /applyDiscount\(200, 10\).*\* percent\) \/ 10;.*pass 2/s);
  return run;
}

function figuresOf(runs: Run[], noisy: Run): Record<string, number> {
  const typical = (figure: (run: Run) => number) => median(runs.map(figure));
  const step = (index: number) => typical(({ requests }) => stepTimes(requests)[index]!);
  const { requests } = runs[0]!;
  return {
    'start to first request, ms': typical(({ startMs }) => startMs),
    'grep step, ms': step(1),
    'read step, ms': step(2),
    'edit step, ms': step(3),
    'mean of those three, ms': (step(1) + step(2) + step(3)) / 3,
    'first `node --test` step, ms': step(0),
    'second `node --test` step, ms': step(4),
    'whole run, ms': typical(({ wholeMs }) => wholeMs),
    'own process, MiB': typical(({ memoryMiB }) => memoryMiB),
    'first request, tokens': tokensOf(requests[0]!),
    'six-step task, tokens': sum(requests.map(tokensOf)),
    'noisy task, tokens': sum(noisy.requests.map(tokensOf)),
    'noisy task, failing lines missed': lastText(noisy.requests[1]!).includes(FAILING_LINE) ? 0 : 1,
    'requests that break the cache': requests
      .slice(1)
      .filter((later, index) => !extendsEarlier(requests[index]!, later)).length,
  };
}
