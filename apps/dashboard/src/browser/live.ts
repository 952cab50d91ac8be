import { useEffect, useState } from 'react';
import type { RunView } from '../api.ts';
import { BASE, queries } from './server.ts';

const RECONNECT_MS = 3000;

/** Keeps the runs on screen up to date. False while the stream is down. */
export function useLive(): boolean {
  const [isLive, setLive] = useState(true);

  useEffect(() => {
    let stream: EventSource | undefined;
    let timer: number | undefined;

    function hangUp(): void {
      clearTimeout(timer);
      stream?.close();
    }

    // A browser has only a few connections to a server, so a hidden tab gives its own back.
    function connect(): void {
      hangUp();
      if (document.hidden) return;
      stream = new EventSource(`${BASE}/api/events`);
      stream.addEventListener('open', () => {
        setLive(true);
        void refreshRuns();
      });
      stream.addEventListener('message', ({ data }: MessageEvent<string>) => {
        const families: number[] = JSON.parse(data);
        if (families.length > 0) void refreshRuns(families);
      });
      stream.addEventListener('error', () => {
        hangUp();
        setLive(false);
        void queries.invalidateQueries({ queryKey: ['/session'] });
        timer = window.setTimeout(connect, RECONNECT_MS);
      });
    }

    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      hangUp();
      document.removeEventListener('visibilitychange', connect);
    };
  }, []);
  return isLive;
}

let refreshed: Promise<unknown> = Promise.resolve();
let waiting: Set<number | 'all'> | undefined;

/** One refresh at a time, and one more for whatever changed meanwhile. A slow answer is never cancelled or left stale. */
export function refreshRuns(families?: number[]): Promise<unknown> {
  if (!waiting) {
    const changed = (waiting = new Set());
    refreshed = refreshed.then(() => {
      waiting = undefined;
      return queries.invalidateQueries({ predicate: ({ queryKey }) => isTouched(queryKey, changed) });
    });
  }
  for (const family of families ?? ['all' as const]) waiting.add(family);
  return refreshed;
}

function isTouched(queryKey: readonly unknown[], changed: Set<number | 'all'>): boolean {
  const path = String(queryKey[0]);
  if (!path.startsWith('/runs/')) return path === '/runs' || path === '/overview';
  const family = queries.getQueryData<RunView>(queryKey)?.line.family;
  return family === undefined || changed.has('all') || changed.has(family);
}
