import { plural, type Project, type RunSpec, type Source } from '@muster/events';
import type { Briefing, Site } from '@muster/lifecycle';
import type { Lease } from '@muster/workspace';
import type { Configuration } from '../configuration.ts';
import type { Engine } from '../engine.ts';
import { projectInstructions } from '../project-instructions.ts';

const MOST_NAMES = 40;

/** What a run in this process works on: the person's checkout, or code from elsewhere, such as a pull request. */
export interface Subject {
  /** The folder that agents and settings come from. */
  root: string;
  /** Set for code from elsewhere. */
  url?: string;
  source: Source;
  /** Kept in the run's origin, for the briefing to read. */
  origin?: Record<string, RunSpec['origin']>;
  /** How to make that code run, in place of what the local settings say. */
  project?: Project;
  siteOf(spec: RunSpec): Pick<Site, 'repository' | 'brief' | 'instructions' | 'trustedCommit'>;
  lease?(): Promise<Lease | undefined>;
}

export type OpenSubject = (local: {
  engine: Engine;
  configuration: Configuration;
  root: string;
}) => Promise<Subject>;

export const openCheckout: OpenSubject = async ({ engine, root }) => {
  const checkout = await engine.workspaces.local(root);
  const { repository } = checkout;
  return {
    root: checkout.root,
    source: { repository: checkout.key, commit: checkout.commit },
    siteOf: ({ source: { commit } }) => ({
      repository,
      brief: async ({ previous }) => briefing(previous ? [] : await repository.listFiles(commit)),
      instructions: () => projectInstructions(repository, commit),
      trustedCommit: commit,
    }),
    lease: () => checkout.lease(),
  };
};

/** A few dozen names save the step that nearly every agent would spend on looking around. */
function briefing(paths: string[]): Briefing {
  const names = paths.length <= MOST_NAMES ? paths : topLevel(paths);
  const more = names.length > MOST_NAMES ? ', …' : '';
  const text = names.length > 0 ? `Files: ${names.slice(0, MOST_NAMES).join(', ')}${more}` : '';
  return { text, images: [], gaps: [], checks: [] };
}

function topLevel(paths: string[]): string[] {
  const groups = Map.groupBy(paths, (path) => path.replace(/\/.*/s, '/'));
  return [...groups].map(([name, files]) =>
    name.endsWith('/') ? `${name} (${plural(files.length, 'file')})` : name,
  );
}
