import { clip } from '@muster/events';
import type { Repository } from '@muster/workspace';

const PATHS = ['AGENTS.md', 'CLAUDE.md', '.github/copilot-instructions.md'];
const LARGEST_FILE = 1024 * 1024;
/** It is sent with every request. The agent can read the rest. */
const LONGEST_TEXT = 16_000;

export async function projectInstructions(
  repository: Repository,
  commit: string,
): Promise<string | undefined> {
  const files = await repository.readFiles(commit, PATHS, LARGEST_FILE);
  const file = PATHS.map((path) => files.find((found) => found.path === path)).find(
    (found) => found?.content?.length,
  );
  return file && `From ${file.path}:\n\n${clip(new TextDecoder().decode(file.content).trim(), LONGEST_TEXT)}`;
}
