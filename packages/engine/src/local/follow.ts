import type { RunEvent } from '@muster/events';
import type { Store } from '@muster/store';

/** A run's events and its descendants', from the beginning, until the run itself ends. */
export async function* follow(store: Store, rootId: string): AsyncGenerator<RunEvent> {
  const seen = new Map<string, number>();
  let changed = Promise.withResolvers<void>();
  using _watch = store.runs.watch((runId) => {
    if (runId.startsWith(rootId)) changed.resolve();
  });

  async function* news(runId: string): AsyncGenerator<RunEvent> {
    for (const event of await store.runs.events(runId, seen.get(runId))) {
      // Whatever a child did comes before what its parent made of it.
      yield* childrenNews(runId);
      seen.set(runId, event.seq);
      if (event.type === 'child_started') open.set(event.childId, runId);
      if (event.type === 'subagent_end') open.delete(runId);
      yield event;
    }
    yield* childrenNews(runId);
  }

  async function* childrenNews(parentId: string): AsyncGenerator<RunEvent> {
    for (const [childId, parent] of open) if (parent === parentId) yield* news(childId);
  }

  /** Unfinished runs, and the parent of each. */
  const open = new Map<string, string | undefined>([[rootId, undefined]]);

  while (open.has(rootId)) {
    changed = Promise.withResolvers();
    yield* news(rootId);
    if (open.has(rootId)) await changed.promise;
  }
}
