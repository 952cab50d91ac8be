import { MusterError, oneLine, plural } from '@muster/events';
import { ask, type Runtime } from '@muster/runner';
import type { Records, Store } from '@muster/store';
import { z } from 'zod';
import type { Run } from '../run.ts';
import { listNotes, type Note, openMemory, type Revision } from './notes.ts';
import { notesOf } from './recall.ts';

/** What a request for approval shows whole. Anything more waits for the next clean-up. */
const MOST_SHOWN_BYTES = 30_000;

const proposalSchema = z.object({
  merge: z.array(z.object({ ids: z.array(z.int()), text: z.string() })),
  prune: z.array(z.object({ id: z.int(), reason: z.string() })),
});

/** The revisions as they were put to a person, by run. */
const shownSchema = z.array(
  z.object({ ids: z.array(z.int()), text: z.string().optional(), description: z.string() }),
);
type Shown = Revision & { description: string };

export async function allNotes(run: Run): Promise<string> {
  const notes = await notesOf(run);
  if (notes.length === 0) throw new MusterError('There are no notes to tidy. `/muster remember` adds one.');
  return `## Notes\n\n${listNotes(notes)}`;
}

/** Puts the groomer's proposal to a maintainer, and carries out exactly what they saw. */
export async function proposeCleanUp(run: Run, runtime: Runtime, output: unknown): Promise<string> {
  const { services, state } = run;
  const callId = `clean-up-${state.steps}`;
  const notes = await notesOf(run);
  const revisions = await cleanUpsIn(services.store).update(
    `${state.id}/${callId}`,
    (shown) => shown ?? soundRevisions(notes, proposalSchema.parse(output)),
  );
  if (revisions.length === 0) return 'The notes are tidy as they are.';

  const { approved, by } = await ask(runtime, {
    callId,
    kind: 'approval',
    text: `May it make ${plural(revisions.length, 'change')} to this repository’s notes?`,
    target: revisions.map(({ description }) => description).join('\n\n'),
  });
  if (!approved) return 'The clean-up was not approved, so the notes are as they were.';
  await openMemory(services.store, state.spec.source.repository).revise(revisions, by);
  return `The notes were tidied as ${by} approved, leaving ${plural((await notesOf(run)).length, 'note')}.`;
}

/** For a run that has ended, whose log has what was proposed. */
export async function dropCleanUps(store: Store, runId: string): Promise<void> {
  const cleanUps = cleanUpsIn(store);
  for (const { key } of await cleanUps.list(`${runId}/`)) await cleanUps.delete(key);
}

function cleanUpsIn(store: Store): Records<Shown[]> {
  return store.records('cleanUps', shownSchema);
}

/** Leaves out any that names a note which is not there, or which an earlier one has taken. */
function soundRevisions(notes: Note[], { merge, prune }: z.infer<typeof proposalSchema>): Shown[] {
  const wishes = [
    ...merge.map(({ ids, text }) => ({ ids, text: oneLine(text), heading: `Merge into: ${oneLine(text)}` })),
    ...prune.map(({ id, reason }) => ({ ids: [id], text: undefined, heading: `Remove: ${oneLine(reason)}` })),
  ];
  const sound: Shown[] = [];
  let bytes = 0;
  for (const { ids, text, heading } of wishes) {
    const named = notes.filter(
      ({ id }) => ids.includes(id) && !sound.some((taken) => taken.ids.includes(id)),
    );
    if (named.length < ids.length || text === '') continue;
    const description = `${heading}\n${listNotes(named).replaceAll(/^/gm, '  ')}`;
    bytes += Buffer.byteLength(description);
    if (bytes <= MOST_SHOWN_BYTES) sound.push({ ids, text, description });
  }
  return sound;
}
