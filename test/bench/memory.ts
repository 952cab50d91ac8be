import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Script } from '../models/scripted-model.ts';
import { bash, playing, read, say } from '../support/scripts.ts';
import { SHOP } from '../support/shop.ts';
import { resultsIn, rounded } from './figures.ts';
import { startServer } from './server.ts';

const AT_ONCE = 50;

/** Every run has read a file and run a command, and is waiting on its model, when the server is weighed. */
export async function measureMemory(installed: string) {
  let expected = 1;
  let [arrived, weighed] = [0, Promise.withResolvers<number>()];
  const waitForOthers: Script = async (request) => {
    assert.match(resultsIn(request), /applyDiscount.*\[exit 0\]/s);
    if (++arrived === expected) weighed.resolve(server.memoryMiB());
    await weighed.promise;
    return say('Nothing fails.');
  };
  await using server = await startServer(
    installed,
    playing([read('src/cart.js'), bash('ls'), waitForOthers]),
  );
  const issues = Array.from({ length: AT_ONCE + 1 }, () => server.createRepository(SHOP).openIssue());

  await sleep(1000);
  const idle = server.memoryMiB();
  await server.ask(issues.pop()!, '@debugger is anything failing?');
  const withOne = await weighed.promise;

  [expected, arrived, weighed] = [AT_ONCE, 0, Promise.withResolvers<number>()];
  for (const issue of issues) issue.comment('@debugger is anything failing?');
  await Promise.all(issues.map((issue) => server.finished(issue)));
  const withAll = await weighed.promise;
  console.table({
    'idle server, MiB': rounded(idle),
    'with one run, MiB': rounded(withOne),
    [`with ${AT_ONCE} at once, MiB`]: rounded(withAll),
    'each extra run, MiB': rounded((withAll - withOne) / (AT_ONCE - 1)),
  });
}
