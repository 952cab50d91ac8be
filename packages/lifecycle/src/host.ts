import type { Check, Diagnosis, Image, RunSpec, RunState } from '@muster/events';
import type { Registry } from '@muster/registry';
import type { Job } from '@muster/store';
import type { CheckoutOptions, Repository, Workspace } from '@muster/workspace';

export interface Reported {
  /** The commands that CI reported as failing. */
  checks: Check[];
  /** The base commit that CI merged with the head, when it tested a merge. */
  mergedWith?: string;
}

export interface BriefingOrder {
  /** A follow-up is told only what is new since this run. */
  previous: RunState | undefined;
  /** The bytes that its text may take. An image counts as its tokens. */
  room: number;
  /** Finds the commit that the agent will work on, so that the briefing can show that commit's code. */
  reproduce(reported: Reported): Promise<Diagnosis | undefined>;
  /** Condenses the part of a thread that does not fit, when that is worth doing and can be paid for. */
  summarise: (text: string) => Promise<string | undefined>;
}

export interface Briefing {
  /** Goes before the task in the first message. */
  text: string;
  images: Image[];
  /** What could not be gathered, in sentences for the person who asked. */
  gaps: string[];
  checks: Check[];
}

/** Where a run's code and context are to be found. */
export interface Site {
  /** Holds the run's commits. */
  repository: Repository;
  /** Brings in other commits, for a host whose workers each have a mirror of their own. */
  fetch?(commits: string[]): Promise<unknown>;
  /** The agent's own workspace, where that is not an ordinary checkout of the repository. */
  checkout?(options: CheckoutOptions): Promise<Workspace>;
  brief(order: BriefingOrder): Promise<Briefing>;
  /** The project's `AGENTS.md` or its like, from a commit that maintainers control. */
  instructions(): Promise<string | undefined>;
  /** That commit. */
  trustedCommit: string;
  registry(): Promise<Registry>;
  canAsk: boolean;
}

/** What differs between GitHub and a local checkout. */
export interface Host {
  open(spec: RunSpec): Promise<Site>;
  /** For an outage or a rate limit of the host's: how long the run should wait, without a worker, for it to pass. */
  patience?(error: unknown, state: RunState): number | undefined;
  /**
   * Jobs that show a run to people, stored with the events that changed it.
   * `urgent` is for anything but progress.
   */
  announce(root: { id: string; repository: string }, urgent: boolean): Job[];
}
