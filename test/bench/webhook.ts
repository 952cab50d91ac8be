import assert from 'node:assert/strict';
import { CART_REPORT, call, FIX_CART, playing, read, say, bash, isReview } from '../support/scripts.ts';
import { BROKEN_CART, BROKEN_SHOP, SHOP } from '../support/shop.ts';
import { extendsEarlier, median, percentile, rounded, stepTimes, tokensOf } from './figures.ts';
import { CLAUDE_CODE } from './harnesses.ts';
import { newCheckout, runInTerminal } from './programs.ts';
import { type Server, startServer } from './server.ts';

const ROUNDS = 20;
const STEPS = [call('grep', { pattern: 'applyDiscount' }), read('src/cart.js'), FIX_CART];
const ANSWER = say(CART_REPORT);

/** From a comment on a pull request in a repository that the server has seen before, with the sandbox on. */
export async function measureWebhook(installed: string) {
  let turns = [ANSWER];
  await using server = await startServer(installed, (request) => playing(turns)(request));
  const checkout = newCheckout(installed, BROKEN_SHOP);

  const [near, far, peer] = [[] as Run[], [] as Run[], [] as number[]];
  for (let round = 0; round < ROUNDS; round++) {
    const { ask } = await warmRepository(server);
    near.push(await ask());
    far.push(await ask(100));
    peer.push((await runInTerminal(installed, CLAUDE_CODE, checkout, () => ANSWER)).startMs);
  }
  const starts = (runs: Run[]) => runs.map((run) => run.untilRequest(0));
  const eyes = far.map(({ calls }) => calls.find(({ path }) => path.endsWith('/reactions'))!.afterMs);
  console.table({
    'webhook to first request, ms': spread(starts(near)),
    'Claude Code’s start, ms': spread(peer),
    'with 100 ms on each GitHub call, ms': spread(starts(far)),
    'the same, to the reaction, ms': spread(eyes),
  });
  console.log(`Muster takes ${rounded(median(starts(near)) / median(peer))} of the peer’s time to start.`);

  turns = [bash('node --test'), ...STEPS, bash('node --test'), ANSWER];
  const fixes: Run[] = [];
  for (let round = 0; round < 5; round++) fixes.push(await (await warmRepository(server)).ask());
  for (const { result } of fixes) assert.match(result.body, /✅ \*\*Proof/);
  const typical = (figure: (run: Run) => number) => rounded(median(fixes.map(figure)));
  const step = (index: number) => typical(({ requests }) => stepTimes(requests)[index]!);
  console.table({
    'grep step, ms': step(1),
    'read step, ms': step(2),
    'edit step, ms': step(3),
    'mean of those three, ms': rounded((step(1) + step(2) + step(3)) / 3),
    'report to review, the proof included, ms': step(5),
    'the review’s request, tokens': typical(({ requests }) => tokensOf(requests.find(isReview)!)),
    'whole run, ms': typical(({ wholeMs }) => wholeMs),
    'GitHub calls': typical(({ calls }) => calls.length),
  });

  const { ask, followUp } = await warmRepository(server);
  const conversation = [...(await ask()).requests, ...(await followUp()).requests].filter(
    (request) => !isReview(request),
  );
  const breaks = conversation.slice(1).filter((later, index) => !extendsEarlier(conversation[index]!, later));
  console.log(
    `Of ${conversation.length} requests in a run and its follow-up, ${breaks.length} break the cache.`,
  );
}

type Run = Awaited<ReturnType<Server['ask']>>;

async function warmRepository(server: Server) {
  const repository = server.createRepository(SHOP);
  const pull = repository.openPullRequest({ title: 'Tidy the cart', files: { 'src/cart.js': BROKEN_CART } });
  const ask = async (latencyMs = 0) => {
    await server.pushTo(pull);
    if (latencyMs > 0) server.github.faults.latency(latencyMs);
    return server
      .ask(pull, '@debugger --fresh why do the tests fail?')
      .finally(() => server.github.faults.clear());
  };
  await ask();
  return { ask, followUp: () => server.ask(pull, '@debugger is that all?') };
}

function spread(values: number[]) {
  return { median: rounded(median(values)), p95: rounded(percentile(values, 0.95)) };
}
