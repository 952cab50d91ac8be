import { parse as parseToml } from 'smol-toml';
import type { z } from 'zod';
import type { Tree } from './installer.ts';

export function has(tree: Tree, path: string): boolean {
  return tree.blobId(path) !== undefined;
}

/** Empty for a file that is not there. */
export async function readText(tree: Tree, path: string): Promise<string> {
  return has(tree, path) ? new TextDecoder().decode(await tree.read(path)) : '';
}

/** A manifest that is missing or broken gives nothing: its package manager will say what is wrong with it. */
export async function readManifest<Shape>(
  tree: Tree,
  path: string,
  schema: z.ZodType<Shape>,
): Promise<Shape | undefined> {
  const text = await readText(tree, path);
  try {
    return schema.parse(path.endsWith('.json') ? JSON.parse(text) : parseToml(text));
  } catch {
    return undefined;
  }
}
