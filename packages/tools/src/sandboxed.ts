import { readFile } from 'node:fs/promises';
import { type CommandResult, shellQuote } from '@muster/sandbox';
import type { z } from 'zod';

const MARK = '\n@muster-answer ';

/** Muster's own Node, since the project's may be old or missing. It reads a module from its input. */
export const OWN_NODE = `${shellQuote(process.execPath)} --input-type=module`;

/** The text of one of our programs that run inside the sandbox. The build copies their folder beside the bundle. */
export function sandboxedProgram(name: string): Promise<string> {
  return readFile(new URL(`./sandboxed/${name}`, import.meta.url), 'utf8');
}

/** A script that feeds a program to its interpreter. In base64, so that nothing in it means anything to the shell. */
export function feeding(interpreter: string, program: string): string {
  return `echo ${Buffer.from(program).toString('base64')} | base64 -d | ${interpreter}`;
}

/** Such a program ends by printing its answer as one marked line of JSON. There is none if it died first. */
export async function answerOf<Answer>(
  { outputFile }: CommandResult,
  schema: z.ZodType<Answer>,
): Promise<{ printed: string; answer?: Answer }> {
  const output = await readFile(outputFile, 'utf8');
  const start = output.lastIndexOf(MARK);
  if (start === -1) return { printed: output };
  const printed = output.slice(0, start);
  const [line = ''] = output.slice(start + MARK.length).split('\n', 1);
  try {
    return { printed, answer: schema.parse(JSON.parse(line)) };
  } catch {
    return { printed };
  }
}
