import { formatDuration } from '@muster/events';
import { type ReactNode, useEffect, useState } from 'react';
import type { RunLine } from '../../api.ts';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

/** From when it was asked for to when it ended, waiting included. */
export function Duration({ line: { createdAt, endedAt } }: { line: RunLine }): ReactNode {
  const now = useNow(endedAt === undefined ? 1000 : HOUR);
  const elapsed = Math.max(0, (endedAt ?? now) - createdAt);
  if (elapsed < HOUR) return formatDuration(elapsed);
  return `${Math.floor(elapsed / HOUR)} h ${Math.floor((elapsed % HOUR) / MINUTE)} min`;
}

export function Ago({ time }: { time: number }): ReactNode {
  const elapsed = useNow(MINUTE / 2) - time;
  const date = new Date(time);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {wordsFor(elapsed) ?? date.toLocaleDateString(undefined, { day: 'numeric', month: 'short' })}
    </time>
  );
}

export function useSettled<Value>(value: Value, delayMs: number): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), delayMs);
    return () => clearTimeout(timer);
  }, [value, delayMs]);
  return settled;
}

function wordsFor(elapsed: number): string | undefined {
  if (elapsed < MINUTE) return 'just now';
  if (elapsed < HOUR) return `${Math.floor(elapsed / MINUTE)} min ago`;
  return elapsed < 24 * HOUR ? `${Math.floor(elapsed / HOUR)} h ago` : undefined;
}

function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}
