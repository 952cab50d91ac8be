import { posix } from 'node:path';
import { MusterError } from '@muster/events';
import type { Folder } from '../folder/folder.ts';
import { isWithin, type RawPath, toRaw } from '../raw-path.ts';

/** A host folder, and where commands see it. */
interface Mount {
  path: string;
  folder: Folder;
}

/** The files that commands see, as the host can reach them. */
export interface View {
  /** The absolute paths that mean the root. */
  roots: string[];
  tree: Folder;
  layers: Mount[];
  outputs: Mount;
}

export interface Location {
  /** Relative to the root with links followed, or absolute for a command's output. */
  path: string;
  folder: Folder;
  /** The path within that folder. */
  inner: RawPath;
}

const MOST_LINKS = 40;

/** Follows links as a command would, without ever letting the host follow one. */
export function locate(view: View, path: string): Location {
  if (path.includes('\0')) throw new MusterError('A path cannot hold a NUL character.');
  if (isWithin(posix.normalize(path), view.outputs.path)) return within(view.outputs, posix.normalize(path));

  const outside = new MusterError(`${path} is outside the workspace. Use a path under ${view.roots[0]}.`);
  const resolved: string[] = [];
  const pending: string[] = [];
  const follow = (target: string): void => {
    const root = posix.isAbsolute(target) ? view.roots.find((each) => isWithin(target, each)) : '';
    if (root === undefined) throw outside;
    if (root !== '') resolved.length = 0;
    pending.unshift(
      ...target
        .slice(root.length)
        .split('/')
        .filter((name) => name !== '' && name !== '.'),
    );
  };

  follow(path);
  let links = 0;
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    if (name === '..') {
      if (resolved.pop() === undefined) throw outside;
      continue;
    }
    const { folder, inner } = place(view, [...resolved, name].join('/'));
    if (!folder.stat(inner)?.isSymbolicLink()) resolved.push(name);
    else if (++links <= MOST_LINKS) follow(folder.readLink(inner).toString());
    else throw new MusterError(`${path} leads into a loop of links.`);
  }
  return place(view, resolved.join('/'));
}

function place(view: View, path: string): Location {
  const layer = view.layers.findLast((mount) => isWithin(path, mount.path));
  return layer ? within(layer, path) : { path, folder: view.tree, inner: toRaw(path) };
}

function within(mount: Mount, path: string): Location {
  return { path, folder: mount.folder, inner: toRaw(path.slice(mount.path.length + 1)) };
}
