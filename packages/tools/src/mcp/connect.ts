import { createMCPClient, type MCPClient, type MCPClientConfig } from '@ai-sdk/mcp';
import { Experimental_StdioMCPTransport as StdioTransport } from '@ai-sdk/mcp/mcp-stdio';
import { MusterError } from '@muster/events';
import type { McpServer, ToolSettings } from '../workbench.ts';

export function connect(server: McpServer, settings: ToolSettings, signal: AbortSignal): Promise<MCPClient> {
  return createMCPClient({
    transport: transportFor(server, settings),
    clientName: 'muster',
    initializationOptions: { signal },
    // Whatever breaks here also fails the call that it belongs to.
    onUncaughtError: () => undefined,
  });
}

/** The values that a server is trusted with, which must not come back to a model in what it says. */
export function credentialsOf(server: McpServer, { env }: ToolSettings): string[] {
  const names = 'url' in server ? [server.token_env] : server.pass_env;
  return (names ?? []).flatMap((name) => (name && env[name]) || []);
}

function transportFor(server: McpServer, { env, home }: ToolSettings): MCPClientConfig['transport'] {
  const valueOf = (name: string): string => {
    if (env[name]) return env[name];
    throw new MusterError(`${name} is not set`);
  };

  if ('url' in server) {
    const { url, token_env: token, token_header: header } = server;
    const headers = token && { [header ?? 'Authorization']: `${header ? '' : 'Bearer '}${valueOf(token)}` };
    // A redirect would carry the token and the arguments somewhere that the operator did not name.
    return { type: 'http', url, headers: headers || undefined, redirect: 'error' };
  }
  const passed = Object.fromEntries((server.pass_env ?? []).map((name) => [name, valueOf(name)]));
  return new StdioTransport({
    command: server.command,
    args: server.args,
    env: { ...server.env, ...passed },
    // Never a checkout, whose files could decide what a command such as `npx` runs.
    cwd: home,
    stderr: 'ignore',
  });
}
