import type { AgentDefinition } from '@muster/events';
import type { Runtime } from '@muster/runner';
import { allNotes, proposeCleanUp } from '../memory/groom.ts';
import { candidateNotes } from '../memory/recall.ts';
import type { Run } from '../run.ts';
import { contextFiles } from './context-files.ts';
import { searchFiles } from './search-files.ts';

/** The part of a helper's job that code does, so that its model needs one call and no tools. */
interface Helper {
  /** Goes before the task. */
  gather(run: Run, input: unknown): Promise<string>;
  /** Acts on its checked output, and gives a report of that. */
  conclude?: (run: Run, runtime: Runtime, output: unknown) => Promise<string>;
}

const HELPERS: Record<string, Helper> = {
  'file-searcher': { gather: searchFiles },
  'spark-coder': { gather: contextFiles },
  'memory-retriever': { gather: candidateNotes },
  'memory-groomer': { gather: allNotes, conclude: proposeCleanUp },
};

/** A project's own file of the same name is an ordinary agent. */
export function helperOf({ name, scope }: AgentDefinition): Helper | undefined {
  return scope === 'built-in' ? HELPERS[name] : undefined;
}
