import { generalToolsOf } from '@muster/events';
import { z } from 'zod';
import { DIALECTS } from '../dialects/table.ts';
import type { Header, Warn } from '../header/schema.ts';
import type { ToolChoice, ToolEntry } from './tool-list.ts';
import { CORE_TOOLS, namesTool, READ_ONLY_TOOLS } from './tool-names.ts';

export interface ToolOptions {
  /** What an agent gets when its file names no tools. */
  defaultTools: 'core' | 'read-only';
  /** The tools that exist in this installation. */
  tools: string[];
}

const CHANGING_TOOLS = ['bash', 'edit', 'write'];
const READ_ONLY_MODES = ['plan', 'ask', 'readonly'];
/** Taking away the first also takes away the others, which could do the same job. */
const GOES_WITH = new Map([
  ['edit', ['write']],
  ['task', ['specialist_team', 'pair']],
]);

const serversSchema = z.record(z.string(), z.object({ tools: z.array(z.string()).optional() }));

export function defaultToolsOf(options: ToolOptions): string[] {
  return options.defaultTools === 'core' ? CORE_TOOLS : READ_ONLY_TOOLS;
}

export function withDependants(tool: string): string[] {
  return [tool, ...(GOES_WITH.get(tool) ?? [])];
}

/** The installed tools that a header asks for and does not take away by name. */
export function grantTools(header: Header, path: string, options: ToolOptions): string[] {
  const choices = [header.tools, header.allowed_tools].filter((choice) => choice !== undefined);
  const lists = choices.filter(({ form }) => form === 'list').map(({ on }) => listedTools(on, path));
  const wanted = lists.length > 0 ? lists : [unlistedTools(header, choices, options)];
  const readOnly = isReadOnly(header);
  const offered = wanted.map((names) => (readOnly ? names.flatMap(readOnlyPart) : names));

  const withheld = [
    ...wholeTools(header.disallowed_tools ?? []).flatMap(withDependants),
    ...(readOnly ? CHANGING_TOOLS : []),
    // Copilot's `github` key narrows that server in ways that have no equal here.
    ...(header.github ? ['github/*'] : []),
  ];
  const switchedOff = choices.flatMap(({ off }) => wholeTools(off)).filter((name) => name !== '*');
  const takenAway = [...withheld, ...switchedOff.flatMap(withDependants)];
  return options.tools.filter(
    (tool) =>
      offered.every((names) => isOffered(names, tool)) &&
      !includesAny(takenAway, generalToolsOf(tool)) &&
      !includesTool(withheld, tool) &&
      !choices.some((choice) => isSwitchedOff(choice, tool)) &&
      isOfferedByServer(header.mcp_servers, tool),
  );
}

/** Every tool that a header asks for or allows by name. */
export function namesIn({ tools, allowed_tools, permissions = [], mcp_servers }: Header): string[] {
  const servers = Object.entries(serversSchema.safeParse(mcp_servers).data ?? {});
  return [
    ...[tools, allowed_tools].flatMap((choice) => choice?.on ?? []).flatMap((entry) => entry.tools),
    ...permissions.filter(({ effect }) => effect !== 'deny').map(({ tool }) => tool),
    ...servers.flatMap(([server, offered]) => offered.tools?.map((tool) => `${server}/${tool}`) ?? []),
  ];
}

export function takenAwayIn({ tools, allowed_tools, disallowed_tools = [] }: Header): string[] {
  return wholeTools([...disallowed_tools, ...(tools?.off ?? []), ...(allowed_tools?.off ?? [])]);
}

export function reportMissingTools(header: Header, options: ToolOptions, warn: Warn): void {
  for (const key of ['tools', 'allowed_tools'] as const) {
    const missing = (header[key]?.on ?? []).filter(
      // Whoever asks for every MCP server's tools is content with none.
      ({ written, tools }) =>
        written !== '*/*' && tools.length > 0 && !options.tools.some((tool) => includesTool(tools, tool)),
    );
    if (missing.length === 0) continue;
    const names = missing.map(({ written }) => written).join(', ');
    warn(key, `The agent works without these tools, which this installation does not have: ${names}.`);
  }
}

function listedTools(entries: ToolEntry[], path: string): string[] {
  const wider = DIALECTS.flatMap(({ widerTools }) => widerTools ?? []).find(
    (signs) => signs.path.test(path) || entries.some(({ written }) => signs.toolName.test(written)),
  );
  return entries.flatMap(({ written, tools }) => wider?.meanings.get(written) ?? tools);
}

/** With no list, the defaults, and the further tools that other keys plainly count on. */
function unlistedTools(header: Header, maps: ToolChoice[], options: ToolOptions): string[] {
  const permitted = (header.permissions ?? []).filter(
    ({ tool, effect }) => effect !== 'deny' && !tool.includes('*') && !CORE_TOOLS.includes(tool),
  );
  return [
    ...(header.write ? CORE_TOOLS : defaultToolsOf(options)),
    ...maps.flatMap(({ on }) => on.flatMap(({ tools }) => tools)),
    ...permitted.map(({ tool }) => tool),
    ...(header.agents?.length ? ['task'] : []),
  ];
}

function isReadOnly({ write, read_only, permission_mode, mode = '' }: Header): boolean {
  return (
    write === false || read_only === true || permission_mode === 'plan' || READ_ONLY_MODES.includes(mode)
  );
}

function readOnlyPart(name: string): string[] {
  return name === '*' ? READ_ONLY_TOOLS : [name];
}

/** In a map, `write` and `edit` are one switch as in opencode, and a tool switched on by name survives a wider off. */
function isSwitchedOff({ form, on, off }: ToolChoice, tool: string): boolean {
  const names = wholeTools(off);
  if (form === 'list') return includesTool(names.flatMap(withDependants), tool);
  if (off.some(({ tools, patterns }) => patterns.length === 0 && tools.join() === tool)) return true;

  const widened = names.flatMap((name) => withDependants(name === 'write' ? 'edit' : name));
  const isNamedOn = on.some(({ tools }) => tools.join() === tool);
  return includesTool(widened, tool) && !isNamedOn;
}

/** A file's own `mcp-servers` are never started, but their `tools` still narrow the operator's server of that name. */
function isOfferedByServer(servers: unknown, tool: string): boolean {
  const [server = '', member] = tool.split('/');
  if (member === undefined) return true;
  const offered = serversSchema.safeParse(servers).data?.[server]?.tools;
  return !offered || offered.includes('*') || offered.includes(member);
}

/** Whoever wrote `*` never heard of our specialised tools, so those have to be named. */
function isOffered(names: string[], tool: string): boolean {
  return generalToolsOf(tool).length > 0 ? names.includes(tool) : includesTool(names, tool);
}

function includesAny(names: string[], tools: string[]): boolean {
  return tools.some((tool) => includesTool(names, tool));
}

function wholeTools(entries: ToolEntry[]): string[] {
  return entries.filter(({ patterns }) => patterns.length === 0).flatMap(({ tools }) => tools);
}

function includesTool(names: string[], tool: string): boolean {
  return names.some((name) => namesTool(name, tool));
}
