import { isUtf8 } from 'node:buffer';
import { type AgentDefinition, type ThinkingLevel, thinkingLevelSchema } from '@muster/events';
import { accessOf } from './access/access.ts';
import type { ToolOptions } from './access/grant.ts';
import { MAX_AGENT_FILE_BYTES, stemOf, toHandle } from './agent-file.ts';
import { type AgentEntry, codeOf } from './code-agents.ts';
import { type ParsedHeader, parseHeader } from './header/parse.ts';
import type { Header, Warn } from './header/schema.ts';
import { splitHeader } from './header/split.ts';
import { type Problem, Refusal } from './problem.ts';
import { foldName } from './spelling.ts';

export interface RegistryOptions extends ToolOptions {
  env: Record<string, string | undefined>;
}

export interface Defined {
  agent: AgentDefinition;
  warnings: Problem[];
  /** Why a sound file is not to be run. */
  dormant?: string;
}

const NO_HEADER: ParsedHeader = { header: { write: false }, ignored: new Map(), lineOf: () => undefined };

/** Throws a `Refusal` for a file that cannot be read in full. */
export function defineAgent(
  file: AgentEntry,
  scope: AgentDefinition['scope'],
  options: RegistryOptions,
): Defined {
  const { path, folder } = file;
  const program = folder && { files: codeOf(path, folder) };
  const split = splitHeader(program ? asHeader(textOf(file)) : textOf(file));
  const { header, ignored, lineOf } = split.header
    ? parseHeader(split.header.text, program ? 0 : split.header.line)
    : NO_HEADER;
  // Code gets no tool that its manifest does not name.
  if (program && !header.allowed_tools) header.tools ??= { form: 'list', on: [], off: [] };
  const warnings: Problem[] = [];
  const warn: Warn = (key, message) =>
    warnings.push({ path, line: lineOf(key) ?? 1, message, severity: 'warning' });

  const name = toHandle(stemOf(path));
  if (name === '') throw new Refusal("The file's name has no letter or digit to call it by. Rename it.", 1);
  const aliases = [header.name ?? '', ...(header.aliases ?? [])].map(toHandle);
  const prompt = [header.prompt, split.body.trim()].filter(Boolean).join('\n\n');
  if (prompt === '' && !program)
    warn('prompt', 'The agent has no instructions. Write them below the header.');
  for (const [key, message] of ignored) warn(key, message);
  reportUnusedKeys(header, warn);

  const agent: AgentDefinition = {
    name,
    displayName: header.display_name || header.name || stemOf(path),
    aliases: [...new Set(aliases)].filter((alias) => alias !== '' && alias !== name),
    description: header.description ?? '',
    prompt,
    path,
    scope,
    ...accessOf(header, path, options, warn),
    models: header.model ?? [],
    thinking: thinkingOf(header, warn),
    maxSteps: lowest(header.max_turns, header.max_steps),
    maxOutputTokens: header.max_output_tokens,
    maxCost: header.max_cost,
    timeoutMs: lowest(header.timeout, header.timeout_mins),
    tokenCeilings: header.token_ceiling,
    fallbackModel: header.fallback_model,
    program,
    requiredCapabilities: header.required_capabilities,
    capabilities: header.capabilities,
    reproduce: header.reproduce,
    callableByPeople: header.user_invocable ?? true,
    callableByAgents:
      header.mode !== 'primary' && !(header.disable_model_invocation ?? header.infer === false),
    input: header.input,
    output: header.output,
  };
  return { agent, warnings, dormant: whyDormant(header, options.env) };
}

/** A manifest is all header. Its own `---` and any code fence are blanked, so that line numbers stay true. */
function asHeader(manifest: string): string {
  return `---\n${manifest.replaceAll(/^(---|```\w*) *$/gm, '')}\n---\n`;
}

function textOf({ bytes, content, folder }: AgentEntry): string {
  if (bytes > MAX_AGENT_FILE_BYTES) throw new Refusal('The file is over the limit of 256 KB. Shorten it.', 1);
  if (!content)
    throw new Refusal(
      'The file cannot be read. Check that it is a readable Markdown file, or links to one.',
      1,
    );

  const text = new TextDecoder().decode(content).replace(/\r+\n|\r/g, '\n');
  if (!isUtf8(content) || text.includes('\0')) {
    const line = text.split('\n').findIndex((each) => each.includes('\uFFFD') || each.includes('\0')) + 1;
    throw new Refusal(
      'The file is not UTF-8 text (it may be UTF-16 or Windows-1252). Save it as UTF-8.',
      line,
    );
  }
  if (text.trim() === '' && !folder)
    throw new Refusal("The file is empty. Write the agent's instructions in it.", 1);
  return text;
}

function reportUnusedKeys(header: Header, warn: Warn): void {
  if (header.hooks) warn('hooks', 'Hooks are never run. A person is asked before any call that one guards.');
  if (header.mcp_servers)
    warn('mcp_servers', "A file's own MCP servers are never started. The operator can add them.");
  if (header.github)
    warn('github', "`github` cannot be applied, so the agent gets none of that server's tools.");
  if (header.target === 'vscode')
    warn('target', 'The agent was written for VS Code. Add `disabled: true` to keep it from Muster.');
}

function thinkingOf({ thinking_level: written }: Header, warn: Warn): ThinkingLevel | undefined {
  if (written === undefined) return undefined;
  const level = thinkingLevelSchema.safeParse(foldName(written).replace(/^none$/, 'off')).data;
  if (!level)
    warn('thinking_level', `"${written}" is ignored. Use one of ${thinkingLevelSchema.options.join(', ')}.`);
  return level;
}

function whyDormant(header: Header, env: RegistryOptions['env']): string | undefined {
  if (header.disabled || header.enabled === false) return 'The agent is disabled in its file.';
  const unset = header.requires_env?.filter((variable) => !env[variable]) ?? [];
  return unset.length > 0 ? `The agent needs ${unset.join(' and ')} to be set.` : undefined;
}

function lowest(...limits: (number | undefined)[]): number | undefined {
  const given = limits.filter((limit) => limit !== undefined);
  return given.length > 0 ? Math.min(...given) : undefined;
}
