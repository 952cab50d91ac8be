// The part of `npm run bench` that runs without a network: measure.ts <folder of installed programs> [section...]
import assert from 'node:assert/strict';
import { availableParallelism, cpus, loadavg, networkInterfaces } from 'node:os';
import { measureLibrary } from './library.ts';
import { measureMemory } from './memory.ts';
import { measureScale } from './scale.ts';
import { measureTerminal } from './terminal.ts';
import { measureWebhook } from './webhook.ts';

const SECTIONS = {
  terminal: measureTerminal,
  webhook: measureWebhook,
  library: measureLibrary,
  memory: measureMemory,
  scale: measureScale,
};

const [installed = '', ...chosen] = process.argv.slice(2);
assert.deepEqual(Object.keys(networkInterfaces()), ['lo'], 'Peers run only where there is no network.');
for (const name of chosen) assert(name in SECTIONS, `Choose among: ${Object.keys(SECTIONS).join(', ')}.`);

console.log(`Node ${process.version} on ${availableParallelism()} cores of ${cpus()[0]!.model}`);
for (const [name, measure] of Object.entries(SECTIONS)) {
  if (chosen.length > 0 && !chosen.includes(name)) continue;
  console.log(`\n${name}, at a load of ${loadavg()[0]}`);
  await measure(installed);
}
