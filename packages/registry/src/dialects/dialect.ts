import type { Key } from '../header/keys.ts';

/** Some of Muster's tools, and the names that mean them, with spaces between. */
export type ToolMeaning = [tools: string[], names: string];

/**
 * The words that another product's agent files use. People mix them, so every file is read with those of all dialects.
 * Case, dashes and underscores never matter.
 */
export interface Dialect {
  /** Its spellings of the keys that Muster reads. */
  keys?: Partial<Record<Key, string[]>>;
  /** Leave out a name that does less than our tool, such as `runTests`. */
  tools: ToolMeaning[];
  /** Its tools that are one of ours, kept to certain files. */
  narrowTools?: Record<string, string>;
  /** The paths of its Markdown files that lie among agents and are not agents. */
  notAgents?: RegExp;
  /** Names that mean more in its files than in anyone else's. Such a file shows by its path, or by a tool that it names. */
  widerTools?: { path: RegExp; toolName: RegExp; meanings: Map<string, string[]> };
}
