import {
  type ChangedFile,
  describeChange,
  diffOf,
  MusterError,
  plural,
  shortSha,
  untrusted,
} from '@muster/events';
import type { Repository } from '@muster/workspace';

const ROOM_FOR_PATCHES = 24_000;
const FILES_LISTED = 60;
const GENERATED = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.(?:lock|min\.js|map|snap))$/;

/** The pull request's diff, made locally so that no size is refused. What is left out is listed. */
export async function describeDiff(
  repository: Repository,
  base: string,
  head: string,
): Promise<string | undefined> {
  const forkPoint = await repository.mergeBase(base, head);
  if (!forkPoint) return undefined;
  const change = await repository.changeBetween(forkPoint, head).catch((error: unknown) => {
    if (!(error instanceof MusterError)) throw error;
  });
  if (!change) return `## Diff\n\nIt is too large to show. It starts from ${shortSha(forkPoint)}.`;
  if (change.files.length === 0) return undefined;

  const patches = new Map(
    diffOf(change)
      .split(/^(?=diff --git )/m)
      .map((patch) => [/^diff --git a\/(.+) b\/\1\n/.exec(patch)?.[1], patch]),
  );
  let room = ROOM_FOR_PATCHES;
  const shown: string[] = [];
  const leftOut: ChangedFile[] = [];
  for (const file of change.files) {
    const patch =
      file.binary || GENERATED.test(file.path)
        ? undefined
        : patches.get(file.path)?.replace(/^(?:diff --git|index) .*\n/gm, '');
    if (patch && patch.length <= room) {
      shown.push(patch);
      room -= patch.length;
    } else {
      leftOut.push(file);
    }
  }

  const heading = `## Diff since ${shortSha(forkPoint)}: ${describeChange(change)}`;
  return `${heading}\n\n${untrusted([shown.join('').trimEnd(), listed(leftOut)].filter(Boolean).join('\n\n'))}`;
}

function listed(files: ChangedFile[]): string {
  if (files.length === 0) return '';
  const lines = files
    .slice(0, FILES_LISTED)
    .map(({ path, added, removed }) => `${path} +${added} -${removed}`);
  const rest = files.length > FILES_LISTED ? [`and ${plural(files.length - FILES_LISTED, 'more file')}`] : [];
  return ['Changed but not shown:', ...lines, ...rest].join('\n');
}
