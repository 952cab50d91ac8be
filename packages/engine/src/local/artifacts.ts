import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { receiptOf } from '@muster/budget';
import { diffOf, filesOfGallery, galleryOf, type RunTree } from '@muster/events';
import type { Store } from '@muster/store';

export function artifactFolder(home: string, runId: string): string {
  return join(home, 'runs', runId);
}

/** A run as plain files, uncut, and the same for each of its children. */
export async function writeArtifacts(home: string, store: Store, tree: RunTree): Promise<void> {
  const { id, spec, status, queuedAt, updatedAt, result, steps } = tree.state;
  const metadata = {
    id,
    agent: spec.agent.name,
    task: spec.task,
    ...spec.model,
    tools: spec.agent.tools,
    commit: spec.source.commit,
    follows: spec.follows,
    children: tree.children.map((child) => child.state.id),
    status,
    reason: result?.reason,
    steps,
    startedAt: new Date(queuedAt),
    endedAt: new Date(updatedAt),
    receipt: receiptOf(tree),
  };
  const events = await store.runs.events(id);

  const folder = artifactFolder(home, id);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await Promise.all([
    writeFile(join(folder, 'metadata.json'), pretty(metadata)),
    writeFile(
      join(folder, 'result.json'),
      pretty({ ...result, diff: result?.change && diffOf(result.change) }),
    ),
    writeFile(join(folder, 'transcript.jsonl'), events.map((event) => `${JSON.stringify(event)}\n`).join('')),
    ...filesOfGallery(galleryOf(tree)).map(({ name, base64 }) =>
      writeFile(join(folder, name), base64, 'base64'),
    ),
    ...tree.children.map((child) => writeArtifacts(home, store, child)),
  ]);
}

function pretty(value: object): string {
  return `${JSON.stringify(value, undefined, 2)}\n`;
}
