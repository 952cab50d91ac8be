import type { Change, EventBody, RunState } from '@muster/events';
import type { Meter, Models } from '@muster/models';
import type { Tool } from './tool.ts';

/** A run's log. `state` is up to date, and the events are durable, once `append` resolves. */
export interface Journal {
  readonly state: RunState;
  append(...events: EventBody[]): Promise<void>;
}

/** All that the loop touches. It keeps nothing of its own, so any worker can go on from the journal. */
export interface Runtime {
  journal: Journal;
  /** The runs that this one follows, oldest first. */
  earlier: RunState[];
  models: Models;
  tools: Tool[];
  meter(purpose: 'work' | 'report'): Meter;
  /** The workspace's change, for an agent whose changes are kept. */
  snapshot(): Promise<Change | undefined>;
  /** Nothing, when no summary can be had. Asking again under the same name costs nothing. */
  summarise(name: string, text: string): Promise<string | undefined>;
  /** With nobody to ask, every answer is no. */
  canAsk: boolean;
  /** Ends everything at once: a stop, a shutdown or the time ceiling. */
  signal: AbortSignal;
  /** Ends the work while there is still time for a report. */
  timeShort: AbortSignal;
}

/** Thrown to give the worker back. The call that threw it is made again when the run wakes. */
export class Waiting extends Error {
  readonly on: 'person' | 'children' | 'worker';

  constructor(on: Waiting['on']) {
    super(`Waiting for ${on}`);
    this.on = on;
  }
}
