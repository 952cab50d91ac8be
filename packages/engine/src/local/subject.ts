import { paragraphs, plural, type Project, type RunSpec, shortSha, type Source } from '@muster/events';
import type { Site } from '@muster/lifecycle';
import type { Lease, LocalCheckout } from '@muster/workspace';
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
      brief: async ({ previous }) => {
        const parts = previous
          ? []
          : await Promise.all([
              repository.listFiles(commit).then(describeFiles),
              describeEdits(checkout, commit),
            ]);
        return { text: paragraphs(...parts), images: [], gaps: [], checks: [] };
      },
      instructions: () => projectInstructions(repository, commit),
      trustedCommit: commit,
    }),
    lease: () => checkout.lease(),
  };
};

/** A few dozen names save the step that nearly every agent would spend on looking around. */
function describeFiles(paths: string[]): string | undefined {
  return paths.length > 0 ? `Files: ${someNames(paths)}` : undefined;
}

/** The likeliest cause of a new failure. The agent's copy has them committed, so a bare `git diff` shows nothing. */
async function describeEdits(
  { repository, head, commit: latest }: LocalCheckout,
  commit: string,
): Promise<string | undefined> {
  if (!head || commit === head || commit !== latest) return undefined;
  const { files } = await repository.changeBetween(head, commit);
  return `Uncommitted edits (\`git diff ${shortSha(head)}\`): ${someNames(files.map(({ path }) => path))}`;
}

function someNames(paths: string[]): string {
  const names = paths.length <= MOST_NAMES ? paths : topLevel(paths);
  return `${names.slice(0, MOST_NAMES).join(', ')}${names.length > MOST_NAMES ? ', …' : ''}`;
}

function topLevel(paths: string[]): string[] {
  const groups = Map.groupBy(paths, (path) => path.replace(/\/.*/s, '/'));
  return [...groups].map(([name, files]) =>
    name.endsWith('/') ? `${name} (${plural(files.length, 'file')})` : name,
  );
}
