import { posix } from 'node:path';
import { type Change, findsSecret, type HeldFile } from '@muster/events';
import type { Repository } from '@muster/workspace';
import { editsOf, readTexts } from './edits.ts';

const WORKFLOWS = ['.github/workflows', '.github/actions'];
const MUSTER_FILES = [
  '.github/muster.yml',
  '.github/muster.yaml',
  '.github/agents',
  '.github/skills',
  '.github/copilot-instructions.md',
  '.claude/agents',
  '.claude/skills',
  'AGENTS.md',
  'CLAUDE.md',
];

/** Splits off the files that Muster never publishes, so that the rest can be. */
export async function holdBack(
  repository: Repository,
  change: Change,
  { agentDirs, secrets }: { agentDirs: string[]; secrets: string[] },
): Promise<{ change: Change; held: HeldFile[]; heldChange?: Change }> {
  const leaking = await pathsThatGainSecrets(repository, change, secrets);
  const held = change.files.flatMap(({ path }): HeldFile[] => {
    const reason = leaking.has(path) ? 'secret' : heldReason(path, agentDirs);
    return reason ? [{ path, reason }] : [];
  });
  if (held.length === 0) return { change, held };

  const heldPaths = new Set(held.map(({ path }) => path));
  const rest = change.files.map(({ path }) => path).filter((path) => !heldPaths.has(path));
  return {
    change:
      rest.length === 0 ? { base: change.base, patch: '', files: [] } : await repository.select(change, rest),
    held,
    heldChange: await repository.select(change, [...heldPaths]),
  };
}

/** Why a change to this path is held back, whatever it holds. */
export function heldReason(
  path: string,
  agentDirs: string[],
): Exclude<HeldFile['reason'], 'secret'> | undefined {
  const touches = (guarded: string): boolean => overlap(comparable(path), comparable(guarded));
  if (WORKFLOWS.some(touches)) return 'workflow';
  return [...MUSTER_FILES, ...agentDirs].some(touches) ? 'muster-file' : undefined;
}

/** A link put in place of a parent folder replaces all that is under it. */
function overlap(first: string, second: string): boolean {
  return first.startsWith(second) || second.startsWith(first);
}

/** Checkouts on macOS and Windows ignore case. */
function comparable(path: string): string {
  return posix.join('/', path, '/').toLowerCase();
}

async function pathsThatGainSecrets(
  repository: Repository,
  change: Change,
  secrets: string[],
): Promise<Set<string>> {
  const edits = editsOf(change).filter(({ status }) => status !== 'deleted');
  const binaries = edits.filter(({ binary }) => binary).map(({ path }) => path);
  const contents =
    binaries.length > 0 ? await readTexts(repository, await repository.commit(change), binaries) : undefined;
  const leaking = edits.filter(({ path, additions }) =>
    findsSecret(`${path}\n${contents?.get(path) ?? additions.flat().join('\n')}`, secrets),
  );
  return new Set(leaking.map(({ path }) => path));
}
