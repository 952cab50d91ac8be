import { HOUR_MS } from '@muster/events';

const SHORTEST_GAP_MS = 2500;
const SWEEP_GAP_MS = 60_000;
/** With a sweep of 200 cards each minute, this stays under a tenth of GitHub's 5,000 points an hour. */
const QUICK_POLLS_AN_HOUR = 360;

/** An installation's polling. A sweep reads every card; a quick poll between two sweeps reads only the freshest. */
export interface Pace {
  sweptAt: number;
  quickPolls: number[];
}

export function nextPoll(pace: Pace, now: number): 'sweep' | 'quick' | undefined {
  if (now - pace.sweptAt >= SWEEP_GAP_MS) return 'sweep';
  return recentPolls(pace, now).length < QUICK_POLLS_AN_HOUR ? 'quick' : undefined;
}

export function afterPoll(pace: Pace, kind: 'sweep' | 'quick', now: number): Pace {
  const quickPolls = recentPolls(pace, now);
  return kind === 'sweep' ? { sweptAt: now, quickPolls } : { ...pace, quickPolls: [...quickPolls, now] };
}

/** Grows with the age of the freshest card, and never reaches past the next sweep. */
export function gapMs(pace: Pace, freshestSince: number, now: number): number {
  const byAge = Math.max((now - freshestSince) / 20, SHORTEST_GAP_MS);
  return Math.ceil(Math.max(0, Math.min(byAge, pace.sweptAt + SWEEP_GAP_MS - now)));
}

function recentPolls({ quickPolls }: Pace, now: number): number[] {
  return quickPolls.filter((at) => at > now - HOUR_MS);
}
