import { z } from 'zod';
import type { Run } from '../run.ts';
import { consult } from './consult.ts';

/** A summary of less would save nothing. */
const LEAST_BYTES = 3000;
const OPENING_SHARE = 0.25;

const outputSchema = z.object({
  summary: z.string(),
  decisions: z.array(z.string()).default([]),
  open: z.array(z.string()).default([]),
});

/** Nothing, when the text is too short to be worth it or the summariser cannot be had. */
export async function summarise(run: Run, callId: string, text: string): Promise<string | undefined> {
  const { agent, task, role } = run.state.spec;
  const isHelper = agent.tools.length === 0 && (agent.output !== undefined || role === 'reviewer');
  if (isHelper || Buffer.byteLength(text) < LEAST_BYTES) return undefined;

  const { data } = outputSchema.safeParse(
    await consult(run, {
      helper: 'session-summarizer',
      callId,
      input: (room) =>
        room < LEAST_BYTES ? undefined : { focus: task.slice(0, 500), text: ends(text, room) },
    }),
  );
  if (!data) return undefined;
  const lines = [
    ...data.decisions.map((item) => `- Decided: ${item}`),
    ...data.open.map((item) => `- Open: ${item}`),
  ];
  return [data.summary, ...lines].join('\n');
}

/** How it began and where it has got to matter most. */
function ends(text: string, room: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= room) return text;
  const opening = Math.floor(room * OPENING_SHARE);
  return `${bytes.subarray(0, opening).toString()}\n[… the middle is left out]\n${bytes.subarray(opening - room).toString()}`;
}
