import { MusterError, oneLine } from '@muster/events';
import type { Store } from '@muster/store';
import { z } from 'zod';

const LONGEST_NOTE = 500;
/** As many as the groomer can read at once. */
const MOST_NOTES = 250;

const noteSchema = z.object({ id: z.int(), text: z.string(), by: z.string() });
export type Note = z.infer<typeof noteSchema>;

/** An id is never used again, so a command or a proposal that names one cannot hit another note. */
const memorySchema = z.object({ nextId: z.int(), notes: z.array(noteSchema) });
type Stored = z.infer<typeof memorySchema>;

const EMPTY: Stored = { nextId: 1, notes: [] };

/** Notes to remove, and what takes their place. */
export interface Revision {
  ids: number[];
  text?: string;
}

/** A repository's notes. Every change is on a maintainer's word, and is safe to repeat. */
export interface Memory {
  /** Oldest first. */
  notes(): Promise<Note[]>;
  /** Gives the note, which is the existing one when the same words are there already. */
  remember(text: string, by: string): Promise<Note>;
  /** Passes over a revision when any of its notes has gone. */
  revise(revisions: Revision[], by: string): Promise<void>;
}

export function openMemory(store: Store, repository: string): Memory {
  const records = store.records('memory', memorySchema);
  return {
    notes: async () => (await records.get(repository))?.notes ?? [],

    async remember(words, by) {
      const text = oneLine(words);
      if (text.length > LONGEST_NOTE) {
        throw new MusterError(
          `A note may have ${LONGEST_NOTE} characters, and this has ${text.length}. Shorten it, or put it in AGENTS.md.`,
        );
      }
      const isSame = (note: Note): boolean => note.text === text;
      const { notes } = await records.update(repository, (memory = EMPTY) =>
        memory.notes.some(isSame) || memory.notes.length >= MOST_NOTES ? memory : withNote(memory, text, by),
      );
      const note = notes.find(isSame);
      if (note) return note;
      throw new MusterError(
        `Memory is full at ${MOST_NOTES} notes. \`/memory-groomer\` proposes a clean-up, and \`/muster forget\` removes one.`,
      );
    },

    async revise(revisions, by) {
      await records.update(repository, (memory = EMPTY) =>
        revisions.reduce((current, revision) => revised(current, revision, by), memory),
      );
    },
  };
}

export function listNotes(notes: Note[]): string {
  return notes.map(({ id, text }) => `${id}. ${text}`).join('\n');
}

function revised(memory: Stored, { ids, text }: Revision, by: string): Stored {
  if (!ids.every((id) => memory.notes.some((note) => note.id === id))) return memory;
  const rest = { ...memory, notes: memory.notes.filter(({ id }) => !ids.includes(id)) };
  return text === undefined ? rest : withNote(rest, text, by);
}

function withNote({ nextId, notes }: Stored, text: string, by: string): Stored {
  return { nextId: nextId + 1, notes: [...notes, { id: nextId, text, by }] };
}
