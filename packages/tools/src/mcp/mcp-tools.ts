import { hash } from 'node:crypto';
import type { CallToolResult, ListToolsResult, MCPClient } from '@ai-sdk/mcp';
import { clip, messageOf, MusterError, redactSecrets, untrusted } from '@muster/events';
import { isWhollyDenied, namesTool } from '@muster/registry';
import { rulesOf, type Tool } from '@muster/runner';
import { z } from 'zod';
import { outsideResult } from '../shared/outside-result.ts';
import type { Workbench } from '../workbench.ts';
import { connect, credentialsOf } from './connect.ts';

const START_MS = 30_000;
/** Each is paid for on every request. */
const MOST_TOOLS = 100;
const LONGEST_DESCRIPTION = 1000;
const LONGEST_NAME = 64;

type Listed = ListToolsResult['tools'][number];

const contentSchema = z.array(
  z.object({
    type: z.string(),
    text: z.string().optional(),
    uri: z.string().optional(),
    resource: z.object({ text: z.string().optional() }).optional(),
  }),
);

/** The tools of one server that `grants` name. The connection is this run's alone, and ends with it. */
export async function mcpTools(name: string, grants: string[], workbench: Workbench): Promise<Tool[]> {
  const { settings, spec } = workbench;
  const server = settings.mcpServers?.[name];
  const secrets = server ? credentialsOf(server, settings) : [];
  try {
    if (!server) throw new MusterError('it is not in this worker’s settings');
    const signal = AbortSignal.any([workbench.signal, AbortSignal.timeout(START_MS)]);
    const client = await connect(server, settings, signal);
    workbench.onEnd(() => client.close());

    const granted = (await listTools(client, signal)).filter((listed) => {
      const tool = `${name}/${listed.name}`;
      const isDenied = rulesOf(spec).some((layer) => isWhollyDenied(layer, tool));
      const isOffered = server.tools?.includes(listed.name) ?? true;
      return isOffered && !isDenied && grants.some((grant) => namesTool(grant, tool));
    });
    if (granted.length === 0) throw new MusterError(`it offers no tool that matches ${grants.join(', ')}`);
    if (granted.length > MOST_TOOLS)
      throw new MusterError(`it has over ${MOST_TOOLS} tools. Name those that are needed`);
    return granted.map((listed) => toolOf({ client, name, secrets }, listed, workbench.commandTimeMs));
  } catch (error) {
    workbench.signal.throwIfAborted();
    const cause = untrusted(clip(redactSecrets(messageOf(error), secrets), 300));
    await workbench.tell(
      `The MCP server ${name} cannot be used. Say so in your report. The cause:\n${cause}`,
    );
    return [];
  }
}

async function listTools(client: MCPClient, signal: AbortSignal, cursor?: string): Promise<Listed[]> {
  const { tools, nextCursor } = await client.listTools({ params: { cursor }, options: { signal } });
  return nextCursor ? [...tools, ...(await listTools(client, signal, nextCursor))] : tools;
}

function toolOf(
  { client, name, secrets }: { client: MCPClient; name: string; secrets: string[] },
  listed: Listed,
  timeout: number,
): Tool<Record<string, unknown>> {
  return {
    name: sendableName(`${name}__${listed.name}`),
    listedAs: `${name}/${listed.name}`,
    description: clip(listed.description ?? '', LONGEST_DESCRIPTION),
    // The server checks the arguments against its own schema.
    input: z.looseObject({}),
    inputSchema: { properties: {}, ...listed.inputSchema },
    effect: listed.annotations?.readOnlyHint === true ? 'read' : 'execute',
    target: (input) => JSON.stringify(input),
    async execute(input, { signal }) {
      const { text, failed } = await client
        .callTool({ name: listed.name, arguments: input, options: { signal, timeout } })
        .then(
          (result) => ({ text: textIn(result), failed: result.isError === true }),
          (error: unknown) => ({ text: messageOf(error), failed: true }),
        );
      signal.throwIfAborted();
      return outsideResult(redactSecrets(text, secrets), failed);
    },
  };
}

function textIn(result: CallToolResult): string {
  const parts = contentSchema.safeParse(result.content).data ?? [];
  if (parts.length === 0) return JSON.stringify(result.structuredContent ?? result.toolResult ?? null);
  return parts
    .map(({ type, text, uri, resource }) => text ?? resource?.text ?? uri ?? `[${type} left out]`)
    .join('\n');
}

/** Providers take only short, plain names. The digest keeps two that were altered apart. */
function sendableName(name: string): string {
  const plain = name.replaceAll(/[^\w-]/g, '_');
  if (plain === name && name.length <= LONGEST_NAME) return name;
  return `${plain.slice(0, LONGEST_NAME - 7)}_${hash('sha256', name).slice(0, 6)}`;
}
