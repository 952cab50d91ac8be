import type { AgentDefinition, Rule, RuleLayers } from '@muster/events';
import { toHandle } from '../agent-file.ts';
import type { Header, Warn } from '../header/schema.ts';
import {
  grantTools,
  namesIn,
  reportMissingTools,
  takenAwayIn,
  type ToolOptions,
  withDependants,
} from './grant.ts';
import { rulesWithinServers, withServerTools } from './mcp.ts';
import { rulesForHooks } from './hooks.ts';
import { isWhollyDenied, rulesFor } from './rules.ts';
import type { ToolEntry } from './tool-list.ts';

type Access = Pick<AgentDefinition, 'tools' | 'rules' | 'agents'>;

/** Each key can only take away from what the others leave. */
export function accessOf(header: Header, path: string, installed: ToolOptions, warn: Warn): Access {
  const options = { ...installed, tools: withServerTools(installed.tools, namesIn(header)) };
  reportMissingTools(header, options, warn);
  reportOverriddenRules(header.permissions ?? [], warn);

  const agents = delegatesOf(header);
  const granted = grantTools(header, path, options);
  const withinServers = rulesWithinServers(granted, takenAwayIn(header));
  const rules = [...layersOf(header), ...(withinServers.length > 0 ? [withinServers] : [])];
  const denied = [...new Set([...granted, 'bash', 'task'])]
    .filter((tool) => rules.some((layer) => isWhollyDenied(layer, tool)))
    .flatMap((tool) => (tool === 'edit' ? [tool] : withDependants(tool)));
  if (agents?.length === 0) denied.push(...withDependants('task'));

  return { tools: granted.filter((tool) => !denied.includes(tool)), rules, ...(agents && { agents }) };
}

function layersOf(header: Header): RuleLayers {
  const choices = [header.tools, header.allowed_tools].filter((choice) => choice !== undefined);
  const denials = [...(header.disallowed_tools ?? []), ...choices.flatMap(({ off }) => off)];
  const layers = [
    ...choices.map(({ on }) => narrowingRules(on)),
    denials.flatMap(denyingRules),
    header.permissions ?? [],
    header.hooks ? rulesForHooks(header.hooks) : [],
  ].filter((layer) => layer.length > 0);

  if (header.permission_mode !== 'dontask') return layers;
  return layers.map((layer) =>
    layer.map((rule) => (rule.effect === 'ask' ? { ...rule, effect: 'deny' } : rule)),
  );
}

/** `Bash(git:*)` denies every command, then allows git. */
function narrowingRules(entries: ToolEntry[]): Rule[] {
  const tools = new Set(entries.flatMap((entry) => entry.tools));
  tools.delete('task');

  return [...tools].flatMap((tool) => {
    const patterns = patternsFor(tool, entries);
    if (!patterns) return [];
    // Rules on `edit` cover `write`, so they must leave room for what may be written.
    const writable = tool === 'edit' ? (patternsFor('write', entries) ?? []) : [];
    const allowed = [...new Set([...patterns, ...writable])].flatMap((pattern) =>
      rulesFor(tool, pattern, 'allow'),
    );
    return [...rulesFor(tool, '*', 'deny'), ...allowed];
  });
}

function denyingRules({ tools, patterns }: ToolEntry): Rule[] {
  return tools.flatMap((tool) => patterns.flatMap((pattern) => rulesFor(tool, pattern, 'deny')));
}

/** Undefined unless the list names the tool, and only ever with a pattern. */
function patternsFor(tool: string, entries: ToolEntry[]): string[] | undefined {
  const own = entries.filter(({ tools }) => tools.includes(tool));
  const isNarrowed = own.length > 0 && own.every(({ patterns }) => patterns.length > 0);
  return isNarrowed ? own.flatMap(({ patterns }) => patterns) : undefined;
}

/** Whom `agents` and `Agent(a, b)` both allow. Undefined means anyone. */
function delegatesOf(header: Header): string[] | undefined {
  const named = [header.tools, header.allowed_tools].map((choice) => patternsFor('task', choice?.on ?? []));
  const [first, ...others] = [header.agents, ...named]
    .filter((names) => names !== undefined)
    .filter((names) => !names.includes('*'))
    .map((names) => names.map(toHandle));
  return first?.filter((name) => others.every((names) => names.includes(name)));
}

function reportOverriddenRules(layer: Rule[], warn: Warn): void {
  const overridden = layer.find((rule, index) =>
    layer
      .slice(index + 1)
      .some(
        (later) =>
          later.pattern === '*' && ['*', rule.tool].includes(later.tool) && later.effect !== rule.effect,
      ),
  );
  if (!overridden || overridden.pattern === '*') return;
  const rule = `${overridden.tool} "${overridden.pattern}"`;
  warn('permissions', `The rule for ${rule} has no effect, because the last match wins. Put "*" first.`);
}
