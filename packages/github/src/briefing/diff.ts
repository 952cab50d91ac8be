import {
  type ChangedFile,
  describeChange,
  type Diagnosis,
  diffsByPath,
  MusterError,
  paragraphs,
  placeOf,
  plural,
  shortSha,
  untrusted,
} from '@muster/events';
import type { Repository } from '@muster/workspace';
import { bytesOf, clipBytes, EMPTY, type Section } from './section.ts';

const ROOM_FOR_PATCHES = 24_000;
const FILES_LISTED = 60;
const LIST_SHARE = 0.2;
/** Not `^`, which would also match after a carriage return within a line of the file. */
const GIT_HEADER = /(?<![^\n])(?:diff --git|index) [^\n]*\n/g;
const GENERATED = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|go\.sum|[^/]+\.(?:lock|min\.js|map|snap))$/;

interface Span {
  title: string;
  from: string;
  to: string;
}

/** The diff that explains the commit that the agent works on. On the base, the pull request's explains nothing. */
export async function describeDiff(
  repository: Repository,
  { head, base, diagnosis }: { head: string; base: string; diagnosis: Diagnosis | undefined },
  room: number,
): Promise<Section> {
  if (placeOf(diagnosis) === 'base') return EMPTY;
  if (diagnosis && placeOf(diagnosis) === 'merge') {
    const to = diagnosis.commit;
    const own = await describeSpan(
      repository,
      { title: 'The pull request’s diff', from: diagnosis.base, to },
      room / 2,
    );
    const title = 'What the base brings to the merge';
    const brought = await describeSpan(repository, { title, from: head, to }, room - bytesOf(own.text));
    return { text: paragraphs(own.text, brought.text), isCut: own.isCut || brought.isCut };
  }
  const from = await repository.mergeBase(base, head);
  return from
    ? describeSpan(repository, { title: `Diff since ${shortSha(from)}`, from, to: head }, room)
    : EMPTY;
}

/** Made locally, so that no size is refused. What is left out is listed. */
async function describeSpan(
  repository: Repository,
  { title, from, to }: Span,
  given: number,
): Promise<Section> {
  const change = await repository.changeBetween(from, to).catch((error: unknown) => {
    if (!(error instanceof MusterError)) throw error;
  });
  if (!change) return { text: `## ${title}\n\nIt is too large to show.`, isCut: true };
  if (change.files.length === 0) return EMPTY;

  const patches = diffsByPath(change);
  let room = Math.min(ROOM_FOR_PATCHES, given * (1 - LIST_SHARE));
  let isCut = false;
  const shown: string[] = [];
  const leftOut: ChangedFile[] = [];
  for (const file of change.files) {
    const patch =
      file.binary || GENERATED.test(file.path)
        ? undefined
        : patches.get(file.path)?.join('').replaceAll(GIT_HEADER, '');
    if (patch && bytesOf(patch) <= room) {
      shown.push(patch);
      room -= bytesOf(patch);
    } else {
      leftOut.push(file);
      isCut ||= patch !== undefined;
    }
  }

  const patchText = shown.join('').trimEnd();
  const list =
    leftOut.length > 0 && clipBytes(describeLeftOut(leftOut), Math.max(200, given - bytesOf(patchText)));
  const body = untrusted([patchText, list].filter(Boolean).join('\n\n'));
  return { text: `## ${title}: ${describeChange(change)}\n\n${body}`, isCut };
}

function describeLeftOut(files: ChangedFile[]): string {
  const lines = files
    .slice(0, FILES_LISTED)
    .map(({ path, added, removed }) => `${path} +${added} -${removed}`);
  const rest = files.length > FILES_LISTED ? [`and ${plural(files.length - FILES_LISTED, 'more file')}`] : [];
  return ['Changed but not shown:', ...lines, ...rest].join('\n');
}
