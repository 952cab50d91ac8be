// Installs the package outside the checkout, both ways that users do, and has it fix a bug there.
// npm and `muster` start on whatever Node is first on PATH, as they would for a user.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { type SeenRequest, startScriptedModel, type Turn } from '../models/scripted-model.ts';
import { EXAMPLES } from '../support/examples.ts';
import { BROKEN_SHOP, writeFiles } from '../support/shop.ts';

const checkout = join(import.meta.dirname, '../..');
const scratch = mkdtempSync(join(tmpdir(), 'muster-package-'));

// `npm run` lends the checkout's tools through PATH, and the package must not lean on them.
const PATH = process.env
  .PATH!.split(delimiter)
  .filter((folder) => !folder.endsWith('node_modules/.bin'))
  .join(delimiter);

const shop = {
  'package.json': JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }),
  'cart.js': 'export const discounted = (price, percent) => price - (price * percent) / 10;\n',
  'cart.test.js': `import assert from 'node:assert/strict';
import test from 'node:test';
import { discounted } from './cart.js';

test('takes 10% off', () => assert.equal(discounted(200, 10), 180));
`,
};

const turns: Turn[] = [
  { calls: [{ tool: 'bash', input: { command: 'node --test' } }] },
  { calls: [{ tool: 'grep', input: { pattern: 'percent' } }] },
  { calls: [{ tool: 'read', input: { path: 'cart.js' } }] },
  { calls: [{ tool: 'edit', input: { path: 'cart.js', old: '/ 10;', new: '/ 100;' } }] },
  { text: '`discounted` divided the percentage by 10 instead of 100 (cart.js:1).' },
];

try {
  await run(checkout, ['npm', 'pack', '--pack-destination', scratch]);
  const tarball = join(scratch, readdirSync(scratch)[0]!);
  await checkInstall('tarball', tarball);
  await checkExamples(join(scratch, 'tarball'));
  await checkInstall('git', `git+${pathToFileURL(checkout).href}`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

async function checkInstall(name: string, source: string) {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, 'package.json'), '{ "type": "module" }');
  await run(folder, ['npm', 'install', '--no-audit', '--no-fund', source]);

  const importLibrary = `console.log(Object.keys(await import('muster-agents')).join());`;
  assert.equal(
    await run(folder, [process.execPath, '--input-type=module', '--eval', importLibrary]),
    'createMuster,startWorker',
  );

  await fixBug(
    join(folder, 'node_modules/.bin/muster'),
    await createShop(name),
    join(scratch, `${name}-home`),
  );
  console.log(
    `Installed from ${name} on Node ${await run(folder, ['node', '--version'])}: the bug was fixed.`,
  );
}

/** The package's types must stand alone, and then serve the examples, which also have to run. */
async function checkExamples(folder: string) {
  const install = (...names: string[]) => {
    const pinned = names.map(
      (name) => `${name}@${readManifest(join(checkout, 'node_modules', name)).version}`,
    );
    return run(folder, ['npm', 'install', '--no-audit', '--no-fund', ...pinned]);
  };
  const tsc = [process.execPath, join(checkout, 'node_modules/typescript/bin/tsc')];
  const compile = (...words: string[]) =>
    run(folder, [...tsc, '--noEmit', '--strict', '--module', 'nodenext', '--types', 'node', ...words]);

  cpSync(join(checkout, 'examples'), folder, { recursive: true });
  await install('@types/node');
  await compile('fan-out.ts');
  await install('ai', '@ai-sdk/openai', 'zod');
  await compile('--skipLibCheck', ...readdirSync(join(checkout, 'examples')));

  for (const [name, { script, prints }] of Object.entries(EXAMPLES)) {
    const project = await createShop(name, BROKEN_SHOP);
    const model = await startScriptedModel(script, 'openai');
    const env = { PATH: process.env.PATH, MUSTER_HOME: join(scratch, `${name}-home`), ...model.env };
    const example = [process.execPath, join(folder, `${name}.ts`)];
    assert.match(await run(project, example, env).finally(() => model.close()), prints);
  }
  console.log('The examples compile and run against the packed package.');
}

function readManifest(folder: string) {
  return JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
}

async function createShop(name: string, files: Record<string, string> = shop) {
  const project = join(scratch, `${name}-shop`);
  writeFiles(project, files);
  const identity = ['-c', 'user.name=maintainer', '-c', 'user.email=maintainer@example.com'];
  await run(project, ['git', 'init']);
  await run(project, ['git', 'add', '.']);
  await run(project, ['git', ...identity, 'commit', '--no-gpg-sign', '--message', 'Add the cart']);
  return project;
}

async function fixBug(muster: string, project: string, home: string) {
  await assert.rejects(run(project, ['node', '--test']));
  const model = await startScriptedModel(script);
  const { HOME, XDG_CACHE_HOME } = process.env;
  const env = { PATH, HOME, XDG_CACHE_HOME, MUSTER_HOME: home, ...model.env };

  try {
    const output = await run(project, [muster, 'run', 'debugger', 'Why does the test fail?', '--json'], env);
    const events = output.split('\n').map((line) => JSON.parse(line));
    const end = events.findLast((event) => event.type === 'subagent_end');
    assert.deepEqual([end.status, end.proof.status, end.review.verdict], ['completed', 'proved', 'approved']);

    // grep is the tool that needs a binary from a run-time dependency.
    const afterGrep = model.requests.find((request) => request.turn === 2)!;
    assert.match(afterGrep.messages.findLast(({ role }) => role === 'tool')!.text, /price - \(price/);

    await run(project, [muster, 'apply', end.runId], env);
  } finally {
    await model.close();
  }
  assert.match(readFileSync(join(project, 'cart.js'), 'utf8'), /\/ 100;/);
  await run(project, ['node', '--test']);
}

function script({ tools, turn }: SeenRequest): Turn {
  const isReviewer = tools.length === 0;
  return isReviewer ? { text: 'VERDICT: approved\nOBJECTIONS: none' } : turns[turn]!;
}

async function run(
  cwd: string,
  [program, ...words]: string[],
  env: NodeJS.ProcessEnv = { ...process.env, PATH },
) {
  const { stdout } = await promisify(execFile)(program!, words, {
    cwd,
    env,
    timeout: 600_000,
    maxBuffer: 2 ** 26,
  });
  return stdout.trim();
}
