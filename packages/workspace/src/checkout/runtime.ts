import { linkSync, mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MusterError, type Project } from '@muster/events';
import type { Command, Enclosure, Sandbox, Session } from '@muster/sandbox';
import type { View } from '../files/locate.ts';
import { Folder } from '../folder/folder.ts';
import type { Installation } from '../setup/installer.ts';
import type { Output } from '../workspace.ts';
import type { WorkTree } from './work-tree.ts';

export interface Site {
  sandbox: Sandbox;
  workTree: WorkTree;
  /** A private folder of this workspace's own. */
  directory: string;
  root: string;
  /** Object folders that the agent's own `.git` borrows. */
  borrowed: Enclosure['readOnly'];
  readOnly: Enclosure['readOnly'];
}

/** A workspace's sandbox session, and the view of it that file tools have. */
export class Runtime {
  view: View;
  readonly #site: Site;
  #session?: Session;
  #outputCount = 0;

  constructor(site: Site) {
    const outputs = join(site.directory, 'outputs');
    mkdirSync(outputs);
    const tree = site.workTree.folder;
    this.#site = site;
    this.view = {
      roots: [site.root, tree.path],
      tree,
      layers: [],
      outputs: { path: site.root === tree.path ? outputs : '/sandbox/output', folder: new Folder(outputs) },
    };
  }

  show(layers: Enclosure['layers']): void {
    this.#site.workTree.exclude(layers.map(({ path }) => path));
    // The sandbox copies the others into the tree, where a build may change them.
    const folders = layers.filter(
      ({ source, copied }) => !copied && statSync(source, { throwIfNoEntry: false })?.isDirectory(),
    );
    this.view.layers = folders.map(({ source, path }) => ({ path, folder: new Folder(source) }));
  }

  /** Replaces any session that is open. */
  async open({ layers, home, env }: Installation, project: Project): Promise<Session> {
    await this.close();
    this.show(layers);
    const { sandbox, workTree, directory, root, borrowed, readOnly } = this.#site;
    const { tree, outputs } = this.view;
    const session = await sandbox.open({
      directory: tree.path,
      root,
      scratch: join(directory, 'scratch'),
      layers,
      home,
      readOnly: [...borrowed, ...readOnly, { source: outputs.folder.path, path: outputs.path }],
      env: { ...env, ...project.env },
    });
    this.#session = session;

    // Without mounts, as on macOS, commands see everything at its host path.
    const mounted = session.root !== tree.path;
    if (!mounted) {
      this.view = {
        ...this.view,
        roots: [tree.path, root],
        outputs: { ...outputs, path: outputs.folder.path },
      };
    }
    if (borrowed.length > 0) {
      const objects = borrowed.map(({ source, path }) => `${mounted ? path : source}\n`).join('');
      tree.put('.git/objects/info/alternates', { content: Buffer.from(objects), executable: false });
      tree.put('.git/info/exclude', { content: readFileSync(workTree.excludeFile), executable: false });
    }
    return session;
  }

  async run(command: Command): Promise<Output> {
    if (!this.#session) throw new MusterError('This workspace has no shell, so it cannot run a command.');
    const result = await this.#session.run(command);
    const name = `${++this.#outputCount}.log`;
    linkSync(result.outputFile, join(this.view.outputs.folder.path, name));
    return { ...result, outputPath: `${this.view.outputs.path}/${name}` };
  }

  async close(): Promise<void> {
    const session = this.#session;
    this.#session = undefined;
    await session?.close();
  }
}
