// Runs a code agent's `run`, with `order` defined above. Its one connection leads to Muster, a line of JSON each way.
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const muster = connect(Number(new URL(process.env.MUSTER_SOCKET).port), '127.0.0.1').setNoDelay();
const answers = createInterface({ input: muster })[Symbol.asyncIterator]();
const waiting = [];
let sending = Promise.resolve();

async function exchange(message) {
  muster.write(`${JSON.stringify(message)}\n`);
  return JSON.parse((await answers.next()).value);
}

/** Calls that are made together go as one step, and so run together. */
async function sendWaiting() {
  await new Promise(setImmediate);
  const calls = waiting.splice(0);
  if (calls.length === 0) return;
  const results = await exchange({ requests: calls.map(({ request }) => request) });
  for (const [index, { resolve, reject }] of calls.entries()) {
    const { status, output } = results[index];
    if (status === 'done') resolve(output);
    else reject(new Error(output));
  }
}

function tool(toolName, input = {}) {
  return new Promise((resolve, reject) => {
    waiting.push({ request: JSON.parse(JSON.stringify({ toolName, input })), resolve, reject });
    sending = sending.then(sendWaiting);
  });
}

async function work() {
  const { run } = await import(pathToFileURL('index.ts').href);
  if (typeof run !== 'function') throw new Error('index.ts must export a function called `run`.');
  const generate = (request) => tool('generate', typeof request === 'string' ? { prompt: request } : request);
  const value = await run({ ...order, generate, tool });
  if (value === undefined) throw new Error('`run` returned nothing. Return its report or its output.');
  return { report: typeof value === 'string' ? value : JSON.stringify(value) };
}

const ending = await work().catch((error) => ({ failure: String(error?.stack ?? error) }));
await sending;
await exchange(ending);
process.exit(0);
