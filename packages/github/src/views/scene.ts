import { placeOf, type RunState } from '@muster/events';
import type { Publication } from '../books.ts';
import type { Origin } from '../origin.ts';

/** What a view needs besides the run itself. Views are pure: the same run and scene give the same text. */
export interface Scene {
  origin: Origin;
  publication: Publication;
  dashboardUrl?: string;
  /** Those of a team's specialists that are on GitHub. */
  branches?: string[];
  /** A fork's fix for `muster apply`, when the receipt has room for it. */
  parcel?: string;
}

/** A run's page on the dashboard, where nothing is cut. */
export function pageOf({ id }: RunState, { dashboardUrl }: Scene): string | undefined {
  return dashboardUrl && `${dashboardUrl}/runs/${id}`;
}

/** Whether Apply commits to the pull request. Otherwise it opens a new one. */
export function targetsPullRequest({ diagnosis }: RunState, { pull }: Origin): boolean {
  return pull !== undefined && placeOf(diagnosis) !== 'base';
}
