import { advance, type EventBody, type RunState } from '@muster/events';
import type { Journal } from '@muster/runner';
import { type Lease, StaleRun } from '@muster/store';
import { jobsAfter } from '../jobs.ts';
import type { Services } from '../services.ts';

/** The log of a run that this worker holds. People's stops, steers and answers arrive in the same log. */
export class HeldJournal implements Journal {
  readonly state: RunState;
  readonly lease: Lease;
  readonly #services: Services;

  constructor(services: Services, state: RunState, lease: Lease) {
    this.#services = services;
    this.state = state;
    this.lease = lease;
  }

  async append(...events: EventBody[]): Promise<void> {
    if (events.length > 0) await this.#write(events);
  }

  /** False, with `state` brought up to date, when something arrived that the caller has not seen. */
  async appendUnlessStale(event: EventBody, seenSeq: number): Promise<boolean> {
    try {
      await this.#write([event], seenSeq);
      return true;
    } catch (error) {
      if (!(error instanceof StaleRun)) throw error;
      await this.catchUp();
      return false;
    }
  }

  async catchUp(): Promise<void> {
    for (const event of await this.#services.store.runs.events(this.state.id, this.state.seq)) {
      if (event.seq > this.state.seq) advance(this.state, event);
    }
  }

  async #write(bodies: EventBody[], after?: number): Promise<void> {
    const { store, host } = this.#services;
    const jobs = jobsAfter(host, this.state.spec, bodies);
    for (const event of await store.runs.append(this.state.id, bodies, { lease: this.lease, after, jobs })) {
      if (event.seq === this.state.seq + 1) advance(this.state, event);
      else if (event.seq > this.state.seq) await this.catchUp();
    }
  }
}
