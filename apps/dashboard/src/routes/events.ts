import { setTimeout as sleep } from 'node:timers/promises';
import { Hono } from 'hono';
import { streamSSE } from 'hono/streaming';
import type { Backend, Visit } from '../backend.ts';

/** Changes this close together are told as one. */
const BATCH_MS = 300;
/** Proxies hang up on a silent stream. */
const LONGEST_SILENCE_MS = 20_000;

/** Says which families of runs have changed. The browser then asks again for what it shows. */
export function eventRoutes(backend: Backend): Hono<Visit> {
  const { runs, summaries } = backend.engine.store;

  return new Hono<Visit>().get('/events', (context) => {
    const response = streamSSE(context, async (stream) => {
      const changed = new Set<string>();
      using _watch = runs.watch((runId) => changed.add(runId));
      let toldAt = 0;
      try {
        for (; !stream.aborted && !backend.closing.aborted; await sleep(BATCH_MS)) {
          const isDue = Date.now() - toldAt > LONGEST_SILENCE_MS;
          if (changed.size === 0 && !isDue) continue;
          const ids = [...changed];
          changed.clear();

          // A stream lasts longer than a session or a role may, so both are looked at each time.
          const visitor = await backend.admit(context);
          if ('gate' in visitor) return;
          const keys = new Set(visitor.projects.map(({ key }) => key));
          const visible = (await summaries.find(ids)).filter(({ repository }) => keys.has(repository));
          if (visible.length === 0 && !isDue) continue;
          await stream.writeSSE({ data: JSON.stringify([...new Set(visible.map(({ family }) => family))]) });
          toldAt = Date.now();
        }
      } catch (error) {
        backend.log(error);
      }
    });
    // A connection that is kept would hold up a shutdown, and nginx would otherwise buffer the stream.
    response.headers.set('connection', 'close');
    response.headers.set('x-accel-buffering', 'no');
    return response;
  });
}
