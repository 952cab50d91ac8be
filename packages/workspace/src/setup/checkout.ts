import { lstat, mkdir, readdir, readFile, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { makeWayFor, removeFolder } from '@muster/sandbox';
import type { Outcome } from './cache.ts';
import type { Tree } from './installer.ts';
import { MANAGERS } from './managers/table.ts';
import { has } from './manifests.ts';
import { manifestsOf, type Plan } from './plan.ts';

const DEPENDENCY_FOLDER = /(^|\/)(node_modules|\.?venv|vendor|\.yarn(\/cache|\/unplugged)?)$/;

/**
 * Writes what the install may read, and gives every path. An install that is keyed on manifests alone sees
 * nothing else, and one of an agent's manifests sees the baseline's source.
 */
export async function writeInputs(
  directory: string,
  plan: Plan,
  tree: Tree,
  baseline?: Tree,
): Promise<Set<string>> {
  async function put(path: string, content: Buffer | string | undefined): Promise<void> {
    if (!(await makeWayFor(directory, path))) return;
    await removeFolder(join(directory, path));
    if (content !== undefined) await writeFile(join(directory, path), content);
  }

  await mkdir(directory);
  if (plan.readsSource) {
    await (baseline ?? tree).extract(directory);
    const manifests = baseline
      ? new Set([...manifestsOf(baseline, MANAGERS).filter((path) => !has(tree, path)), ...plan.manifests])
      : [];
    for (const path of manifests) {
      if (tree.blobId(path) !== baseline?.blobId(path)) await put(path, await tree.read(path));
    }
  } else {
    const isPlaceholder = (path: string): boolean =>
      plan.managers.some(({ placeholders }) => placeholders?.test(path));
    for (const path of tree.files.filter(isPlaceholder)) await put(path, '');
    for (const path of plan.manifests) await put(path, await tree.read(path));
  }

  const entries = await readdir(directory, { recursive: true, withFileTypes: true });
  return new Set(entries.map(({ parentPath, name }) => relative(directory, join(parentPath, name))));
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
  inputs: Set<string>,
): Promise<Outcome['layers']> {
  const layers: Outcome['layers'] = [];

  async function visit(folder: string): Promise<void> {
    for (const entry of await readdir(join(directory, folder), { withFileTypes: true })) {
      const path = join(folder, entry.name);
      const isUnwanted =
        inputs.has(path) ||
        entry.name === '.git' ||
        plan.managers.some(({ discards }) => discards?.test(path));
      if (inputs.has(path) && entry.isDirectory()) await visit(path);
      else if (isUnwanted || !(entry.isDirectory() || entry.isFile()))
        await removeFolder(join(directory, path));
      else layers.push({ path, copied: !DEPENDENCY_FOLDER.test(path) });
    }
  }
  await visit('.');
  return layers;
}
