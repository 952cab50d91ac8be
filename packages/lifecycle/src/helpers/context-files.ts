import { MusterError, untrusted } from '@muster/events';
import { z } from 'zod';
import { projectPath, readProjectFile } from '../project-file.ts';
import type { Run } from '../run.ts';

const MOST_BYTES = 200_000;

const inputSchema = z.object({ context_files: z.array(z.string()).default([]) });

/** The files that the spark coder was pointed at, as its caller has them. */
export async function contextFiles(
  { state: { spec }, site: { repository } }: Run,
  input: unknown,
): Promise<string> {
  const paths = inputSchema.parse(input).context_files.map((given) => projectPath(spec, given));
  const commit = spec.startFrom?.files.length ? await repository.commit(spec.startFrom) : spec.source.commit;
  const blocks: string[] = [];
  for (const path of new Set(paths)) {
    const text = await readProjectFile(repository, commit, path);
    if (text === undefined) throw new MusterError(`The context file ${path} does not exist.`);
    blocks.push(`## ${path}\n\n${untrusted(text)}`);
  }
  const material = blocks.join('\n\n');
  if (Buffer.byteLength(material) > MOST_BYTES)
    throw new MusterError(
      'The context files come to over 200 KB. Give fewer, or use an agent that can read.',
    );
  return material;
}
