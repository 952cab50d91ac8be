import type { Check, Image, RunSpec, RunState } from '@muster/events';
import type { Registry } from '@muster/registry';
import type { Job } from '@muster/store';
import type { CheckoutOptions, Repository, Workspace } from '@muster/workspace';

export interface Briefing {
  /** Goes before the task in the first message. */
  text: string;
  images: Image[];
  /** What could not be gathered, in sentences for the person who asked. */
  gaps: string[];
  /** The commands that CI reported as failing. */
  checks: Check[];
  /** The base commit that CI merged with the head, when it tested a merge. */
  mergedWith?: string;
}

/** Where a run's code and context are to be found. */
export interface Site {
  /** Holds the run's commits. */
  repository: Repository;
  /** The agent's own workspace, where that is not an ordinary checkout of the repository. */
  checkout?(options: CheckoutOptions): Promise<Workspace>;
  /** For a follow-up, only what is new since `previous`. */
  brief(previous: RunState | undefined): Promise<Briefing>;
  /** The project's `AGENTS.md` or its like, from a commit that maintainers control. */
  instructions(): Promise<string | undefined>;
  registry(): Promise<Registry>;
  canAsk: boolean;
}

/** What differs between GitHub and a local checkout. */
export interface Host {
  open(spec: RunSpec): Promise<Site>;
  /**
   * Jobs that show a run to people, stored with the events that changed it.
   * `urgent` is for anything but progress.
   */
  announce(root: { id: string; repository: string }, urgent: boolean): Job[];
}
