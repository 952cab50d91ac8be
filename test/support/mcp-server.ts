// A real MCP server. Run as a program, it speaks over standard input and output.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { z } from 'zod';

const text = (words: string) => ({ content: [{ type: 'text' as const, text: words }] });

function tickets(closed: number[], whoami: () => object, spareTools = 0) {
  const server = new McpServer({ name: 'tickets', version: '1' });
  const inputSchema = { id: z.number() };
  server.registerTool('find', { inputSchema, annotations: { readOnlyHint: true } }, ({ id }) =>
    text(`Ticket ${id}: discounts are too large.`),
  );
  server.registerTool('close', { inputSchema }, ({ id }) => text(`Closed ${closed.push(id)}.`));
  server.registerTool('purge', {}, () => text('Purged.'));
  server.registerTool('who.am.i', {}, () => text(JSON.stringify(whoami())));
  for (let number = 0; number < spareTools; number++)
    server.registerTool(`spare${number}`, {}, () => text(''));
  return server;
}

export async function startMcpServer(token: string, { header = '', spareTools = 0 } = {}) {
  const closed: number[] = [];
  const http = createServer((request, response) => {
    const { authorization } = request.headers;
    const isSigned = header
      ? request.headers[header] === token && !authorization
      : authorization === `Bearer ${token}`;
    if (!isSigned) return void response.writeHead(401).end();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    void tickets(closed, () => ({ authorization }), spareTools)
      .connect(transport)
      .then(() => transport.handleRequest(request, response));
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`,
    closed,
    [Symbol.dispose]: () => http.close().closeAllConnections(),
  };
}

export const MCP_PROGRAM = import.meta.filename;

if (import.meta.main) {
  const whoami = () => ({ pid: process.pid, cwd: process.cwd(), variables: Object.keys(process.env) });
  await tickets([], whoami).connect(new StdioServerTransport());
}
