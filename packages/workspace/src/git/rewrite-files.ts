import { hash } from 'node:crypto';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import type { Item } from '../folder/folder.ts';
import { bytesOf, type RawPath } from '../raw-path.ts';
import type { Git } from './git.ts';
import { type Child, childrenOf, FOLDER_MODE } from './listing.ts';

/** Compressing more than this would hold up other runs. */
const MOST_BYTES = 1_000_000;

type File = [names: RawPath[], item: Extract<Item, { content: Buffer }>];

/**
 * The tree of `base` with new contents in files that it has, as after most edits. That needs no index, so it takes no
 * longer in a large repository. Undefined for any other change. `base` is read `from` one git and written `to` another.
 */
export async function rewriteFiles(
  { from, to }: { from: Git; to: Git },
  base: string,
  items: Map<RawPath, Item | undefined>,
): Promise<string | undefined> {
  const files = [...items].flatMap(([path, item]): File[] =>
    item && 'content' in item ? [[path.split('/'), item]] : [],
  );
  const bytes = files.reduce((sum, [, { content }]) => sum + content.length, 0);
  if (files.length < items.size || bytes > MOST_BYTES) return undefined;
  const write = (type: string, content: Buffer): string => writeObject(to, base.length, type, content);

  async function rewrite(tree: string, within: File[], depth: number): Promise<string | undefined> {
    const children = new Map((await childrenOf(from, tree)).map((child) => [child.name, child]));
    for (const [name = '', group] of Map.groupBy(within, ([names]) => names[depth])) {
      const child = children.get(name);
      const item = group.find(([names]) => names.length === depth + 1)?.[1];
      if (item) {
        if (!child?.mode.startsWith('100')) return undefined;
        children.set(name, {
          name,
          mode: item.executable ? '100755' : '100644',
          sha: write('blob', item.content),
        });
      } else {
        const sha = child?.mode === FOLDER_MODE && (await rewrite(child.sha, group, depth + 1));
        if (!sha) return undefined;
        children.set(name, { name, mode: FOLDER_MODE, sha });
      }
    }
    return write('tree', Buffer.concat([...children.values()].flatMap(encode)));
  }
  return rewrite(`${base}^{tree}`, files, 0);
}

function encode({ mode, name, sha }: Child): Buffer[] {
  return [bytesOf(`${mode} ${name}\0`), Buffer.from(sha, 'hex')];
}

function writeObject(git: Git, idLength: number, type: string, content: Buffer): string {
  const object = Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
  const id = hash(idLength === 40 ? 'sha1' : 'sha256', object);
  const folder = join(git.directory, 'objects', id.slice(0, 2));
  const file = join(folder, id.slice(2));
  mkdirSync(folder, { recursive: true });
  if (!existsSync(file)) writeFileSync(file, deflateSync(object, { level: 1 }));
  return id;
}
