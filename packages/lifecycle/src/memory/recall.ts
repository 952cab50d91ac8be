import type { RunState } from '@muster/events';
import { z } from 'zod';
import { consult } from '../helpers/consult.ts';
import { keywordsOf, rankByKeywords } from '../helpers/keywords.ts';
import type { Run } from '../run.ts';
import { listNotes, type Note, openMemory } from './notes.ts';

/** So few cost less to send than to choose among. */
const FEW_NOTES = 8;
const MOST_CANDIDATES = 25;
const LONGEST_QUERY = 3000;

const querySchema = z.object({ query: z.string() });
const choiceSchema = z.object({ notes: z.array(z.object({ id: z.int() })) });

/** The notes that bear on a run's task, for its briefing, less any that its conversation has been told. */
export async function recall(run: Run, earlier: RunState[], briefing: string): Promise<string | undefined> {
  const { agent, role, task } = run.state.spec;
  if (role === 'reviewer' || (agent.output && agent.tools.length === 0)) return undefined;

  const all = await notesOf(run);
  const query = `${task}\n\n${briefing}`.slice(0, LONGEST_QUERY);
  const relevant = all.length <= FEW_NOTES ? all : await choose(run, query, shortlist(all, query));
  const told = earlier.flatMap(({ turns }) => turns.filter((turn) => turn.type === 'message_added'));
  const lines = relevant
    .map(({ text }) => `- ${text}`)
    .filter((line) => !told.some(({ text }) => text.includes(`${line}\n`)));
  return lines.length > 0 ? `## Notes from this repository’s maintainers\n\n${lines.join('\n')}` : undefined;
}

/** What the retriever chooses among. */
export async function candidateNotes(run: Run, input: unknown): Promise<string> {
  const { query } = querySchema.parse(input);
  const all = await notesOf(run);
  return `## Notes\n\n${listNotes(all.length <= FEW_NOTES ? all : shortlist(all, query)) || 'There are none.'}`;
}

export function notesOf({ services, state }: Run): Promise<Note[]> {
  return openMemory(services.store, state.spec.source.repository).notes();
}

function shortlist(notes: Note[], query: string): Note[] {
  return rankByKeywords(notes.toReversed(), keywordsOf(query), ({ text }) => text).slice(0, MOST_CANDIDATES);
}

/** The retriever only picks ids: the words that an agent reads are always a maintainer's. */
async function choose(run: Run, query: string, candidates: Note[]): Promise<Note[]> {
  if (candidates.length <= FEW_NOTES) return candidates;
  const output = await consult(run, {
    helper: 'memory-retriever',
    callId: 'notes',
    input: () => ({ query }),
  });
  const { data } = choiceSchema.safeParse(output);
  if (!data) return candidates.slice(0, FEW_NOTES);
  return candidates.filter((note) => data.notes.some(({ id }) => id === note.id));
}
