import { lstat, mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { makeWayFor, removeFolder } from '@muster/sandbox';
import type { Outcome } from './cache.ts';
import type { Tree } from './installer.ts';
import { MANAGERS } from './managers/table.ts';
import { manifestsOf, type Plan } from './plan.ts';

const DEPENDENCY_FOLDER = /(^|\/)(node_modules|\.?venv|vendor|\.yarn(\/cache|\/unplugged)?)$/;

/**
 * Writes what the install may read, and gives its paths. An install that is keyed on manifests alone sees
 * nothing else, and one of an agent's manifests sees the baseline's source.
 */
export async function writeInputs(
  directory: string,
  plan: Plan,
  tree: Tree,
  baseline?: Tree,
): Promise<string[]> {
  await mkdir(directory);
  const source = baseline ?? tree;
  if (plan.readsSource) await source.extract(directory);
  if (plan.readsSource && !baseline) return tree.files;

  const isPlaceholder = (path: string): boolean =>
    plan.managers.some(({ placeholders }) => placeholders?.test(path));
  const placeholders = plan.readsSource ? [] : tree.files.filter(isPlaceholder);
  const removed = baseline ? manifestsOf(baseline, MANAGERS).filter((path) => !tree.blobId(path)) : [];
  for (const path of removed) {
    if (await makeWayFor(directory, path)) await rm(join(directory, path), { force: true });
  }
  for (const path of [...placeholders, ...plan.manifests]) {
    const content = isPlaceholder(path) ? '' : await tree.read(path);
    if (content !== undefined && (await makeWayFor(directory, path)))
      await writeFile(join(directory, path), content);
  }
  return [...(plan.readsSource ? source.files : placeholders), ...plan.manifests];
}

export async function changedLockfiles(
  directory: string,
  plan: Plan,
  tree: Tree,
): Promise<Outcome['lockfiles']> {
  const changed: Outcome['lockfiles'] = [];
  for (const path of plan.manifests.filter((each) =>
    MANAGERS.some(({ lockfiles }) => lockfiles?.test(each)),
  )) {
    const file = join(directory, path);
    const found = (await makeWayFor(directory, path)) && (await lstat(file).catch(() => undefined));
    if (!found || !found.isFile()) continue;
    const [content, before] = await Promise.all([readFile(file), tree.read(path)]);
    if (!before?.equals(content)) changed.push({ path, content: content.toString('base64') });
  }
  return changed;
}

/** Removes the inputs, and lists what the install added. Links are dropped: a script could aim one at the host. */
export async function keepAdditions(
  directory: string,
  plan: Plan,
  inputs: string[],
): Promise<Outcome['layers']> {
  const files = new Set(inputs);
  const folders = new Set(inputs.flatMap(ancestorsOf));
  const layers: Outcome['layers'] = [];

  async function visit(folder: string): Promise<void> {
    for (const entry of await readdir(join(directory, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const isUnwanted =
        files.has(path) ||
        entry.name === '.git' ||
        plan.managers.some(({ discards }) => discards?.test(path));
      if (folders.has(path) && entry.isDirectory()) await visit(path);
      else if (isUnwanted || !(entry.isDirectory() || entry.isFile()))
        await removeFolder(join(directory, path));
      else layers.push({ path, copied: !DEPENDENCY_FOLDER.test(path) });
    }
  }
  await visit('.');
  return layers;
}

function ancestorsOf(path: string): string[] {
  const parent = dirname(path);
  return parent === '.' ? [] : [parent, ...ancestorsOf(parent)];
}
