import { hash } from 'node:crypto';
import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Enclosure, Sandbox } from '@muster/sandbox';
import { type Env, Git } from './git/git.ts';
import { type History, layOut } from './git/layout.ts';
import { forgetObjects } from './git/objects.ts';
import type { Dependencies } from './local/dependencies.ts';
import type { Installer } from './setup/installer.ts';

export interface Host {
  /** The folder with a mirror for each repository. */
  mirrors: string;
  /** Where to keep an empty repository, which stands in for that of a folder with none. */
  plainGit?: string;
  env: Env;
  sandbox: Sandbox;
  installer: Installer;
}

interface Origin {
  key: string;
  name?: string;
  /** Where commands see a checkout. */
  root: string;
  history: History;
  /** Object folders with the repository's own history, and where commands see them. */
  borrowed: Enclosure['readOnly'];
  /** Ignore rules from outside the repository's files. */
  excludes: string[];
  /** What a user has installed already. */
  dependencies?: Dependencies;
}

/** All that is kept for one repository. */
export interface Mirror extends Origin {
  host: Host;
  /** Holds the objects that Muster makes, and borrows the rest. */
  git: Git;
  fetched: Git;
  places: Places;
}

type Places = Record<
  'directory' | 'made' | 'fetched' | 'slots' | 'pools' | 'used' | 'lease' | 'owner',
  string
>;

export function openMirror(host: Host, origin: Origin): Mirror {
  mkdirSync(host.mirrors, { recursive: true, mode: 0o700 });
  const places = placesIn(join(realpathSync(host.mirrors), folderName(origin.key)));
  const borrowed = [
    { source: join(places.fetched, 'objects'), path: '/sandbox/git/fetched' },
    ...origin.borrowed,
  ];
  const [git, fetched] = [Git.at(places.made, host.env), Git.at(places.fetched, host.env)];
  const mirror = { ...origin, borrowed, host, git, fetched, places };
  layOutMirror(mirror);
  return mirror;
}

export function layOutMirror({ places, history, borrowed }: Mirror): void {
  // A sweep, in any process, may have removed the one that was here.
  if (!existsSync(places.used)) forgetObjects(places.directory);
  layOut(places.fetched, { objectFormat: history.objectFormat, alternates: [] });
  layOut(places.made, { ...history, alternates: borrowed.map(({ source }) => source) });
  markUsed(places);
}

export function placesIn(directory: string): Places {
  return {
    directory,
    made: join(directory, 'made.git'),
    fetched: join(directory, 'fetched.git'),
    slots: join(directory, 'slots'),
    pools: join(directory, 'pools'),
    used: join(directory, 'used'),
    lease: join(directory, 'lease'),
    owner: join(directory, 'owner'),
  };
}

export function markUsed(places: Places): void {
  writeFileSync(places.used, new Date().toISOString());
}

export function folderName(key: string): string {
  return hash('sha256', key).slice(0, 24);
}
