import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { type Script, startScriptedModel } from '../models/scripted-model.ts';
import { writeFiles } from '../support/shop.ts';
import type { Harness } from './harnesses.ts';

const PATH = [dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(delimiter);

/** Starts an installed program with none of this environment. Its home, and so its caches, last for the whole bench. */
export function launch(
  installed: string,
  [name, ...args]: string[],
  cwd: string,
  env: Record<string, string>,
) {
  return spawn(join(installed, 'node_modules/.bin', name!), args, {
    cwd,
    env: { PATH, HOME: homeOf(installed), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}

export function residentMiB(pid: number) {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}

export function newCheckout(installed: string, files: Record<string, string>) {
  const directory = mkdtempSync(join(installed, 'shop-'));
  writeFiles(directory, files);
  const identity = ['-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.com'];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['commit', '-qm', 'Open the shop'],
  ])
    execFileSync('git', [...identity, ...args], { cwd: directory, env: { PATH } });
  return directory;
}

/** One whole run of a command line against a scripted model. */
export async function runInTerminal(installed: string, harness: Harness, directory: string, script: Script) {
  let memoryMiB = 0;
  const model = await startScriptedModel((request) => {
    memoryMiB = residentMiB(child.pid!);
    return script(request);
  }, harness.provider);
  const env = harness.configure(homeOf(installed), model.env);
  const began = performance.now();
  const child = launch(
    installed,
    harness.command('The tests fail. Find out why and fix it.'),
    directory,
    env,
  );
  const [output, errors, [exitCode]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  const wholeMs = performance.now() - began;
  await model.close();
  assert.equal(exitCode, 0, output.slice(-1000) + errors);
  const { requests } = model;
  return { requests, startMs: requests[0]!.times.arrived - began, wholeMs, memoryMiB };
}

function homeOf(installed: string) {
  const home = join(installed, 'home');
  mkdirSync(home, { recursive: true });
  return home;
}
