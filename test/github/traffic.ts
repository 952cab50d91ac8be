import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { toJson } from './listen.ts';

export type TrafficRecord =
  | {
      kind: 'call';
      route: string;
      query: Record<string, string>;
      body: unknown;
      status: number;
      reply: unknown;
    }
  | { kind: 'webhook'; name: string; payload: { action?: string } };

export interface Traffic {
  record(entry: TrafficRecord): void;
}

/** One JSON line a call or webhook, for `check-traffic.ts`. Without a directory nothing is kept. */
export function recordTraffic(directory: string | undefined): Traffic {
  if (!directory) return { record() {} };
  mkdirSync(directory, { recursive: true });
  const file = join(directory, `${randomUUID()}.jsonl`);
  return { record: (entry) => appendFileSync(file, `${toJson(entry)}\n`) };
}
