import { once } from 'node:events';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { createServer, type Server, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { clip, type CodeFile, MusterError } from '@muster/events';
import { generateTool, requestsOf, type Runtime } from '@muster/runner';
import { type Sandbox, type Session, temporaryFolder } from '@muster/sandbox';
import { z } from 'zod';
import { feeding, OWN_NODE, sandboxedProgram } from './sandboxed.ts';

/** All that one agent may send, since it is held in memory and stored. */
const MOST_BYTES = 16 * 1024 * 1024;
const MOST_CALLS_AT_ONCE = 64;
const LONGEST_FAILURE = 2000;

const messageSchema = z.union([
  z.object({
    requests: z.array(z.object({ toolName: z.string(), input: z.json() })).max(MOST_CALLS_AT_ONCE),
  }),
  z.object({ report: z.string() }),
  z.object({ failure: z.string() }),
]);

/** Runs a code agent in a sandbox that holds its own files and nothing else, and gives its report. */
export async function runCodeAgent(sandbox: Sandbox, files: CodeFile[], runtime: Runtime): Promise<string> {
  await using folder = await temporaryFolder('agent');
  const directory = join(folder.path, 'agent');
  await layOut(directory, files);

  const proxySocket = join(folder.path, 'socket');
  const server = createServer();
  server.maxConnections = 1;
  // Disposing of the server itself would wait for a connection that nobody is reading.
  using _listening = { [Symbol.dispose]: () => server.close() };
  await once(server.listen(proxySocket), 'listening');

  const scratch = join(folder.path, 'scratch');
  const enclosure = { directory, scratch, root: '/agent', layers: [], readOnly: [], env: {}, proxySocket };
  await using session = await sandbox.open(enclosure);
  return await supervise(session, server, files, runtime);
}

async function layOut(directory: string, files: CodeFile[]): Promise<void> {
  for (const { path, code } of [{ path: 'package.json', code: '{"type":"module"}' }, ...files]) {
    await mkdir(dirname(join(directory, path)), { recursive: true });
    await writeFile(join(directory, path), code);
  }
}

async function supervise(
  session: Session,
  server: Server,
  files: CodeFile[],
  runtime: Runtime,
): Promise<string> {
  const { task, input, timeMs } = runtime.journal.state.spec;
  const fragments = files.filter(({ path }) => path.endsWith('.md'));
  const prompts = Object.fromEntries(fragments.map(({ path, code }) => [basename(path, '.md'), code.trim()]));
  const order = JSON.stringify(JSON.stringify({ task, input, prompts }));
  const program = `const order = JSON.parse(${order});\n${await sandboxedProgram('code-agent.js')}`;
  // With the sandbox's proxy variables, a `fetch` would wait for ever on Muster's socket rather than fail.
  const node = `env -i MUSTER_SOCKET="$http_proxy" ${OWN_NODE} --no-warnings`;

  const connected = new Promise<Socket>((resolve) => server.once('connection', resolve));
  const exited = session.run({ script: feeding(node, program), timeoutMs: timeMs, signal: runtime.signal });
  const socket = await Promise.race([connected, exited.then(() => undefined)]);
  const report = socket && (await converse(socket, runtime).finally(() => socket.destroy()));
  if (report !== undefined) return report;

  const { exitCode, outputFile } = await exited;
  const printed = (await readFile(outputFile, 'utf8')).trim().slice(-LONGEST_FAILURE);
  throw new MusterError(`Its code exited with ${exitCode} before \`run\` returned.\n${printed}`.trim());
}

/** Nothing, when the code hangs up first. */
async function converse(socket: Socket, runtime: Runtime): Promise<string | undefined> {
  let refusal: MusterError | undefined;
  const generate = generateTool(runtime, (error) => (refusal = error));
  const make = requestsOf({ ...runtime, tools: [...runtime.tools, generate] });
  const lines = createInterface({ input: socket, signal: runtime.signal });
  socket.on('close', () => lines.close());
  socket.on('data', () => {
    if (socket.bytesRead <= MOST_BYTES) return;
    refusal = new MusterError('Its code sent Muster over 16 MB. Send less.');
    socket.destroy();
  });
  // A broken connection closes too, and the exit code then says why.
  lines.on('error', () => undefined);

  for await (const line of lines) {
    const message = parseMessage(line);
    if ('report' in message) return message.report;
    if ('failure' in message)
      throw new MusterError(`Its code threw ${clip(message.failure, LONGEST_FAILURE)}`);
    const calls = await make(message.requests);
    if (refusal) break;
    const results = calls.map(({ result }) => ({ status: result?.status, output: result?.output }));
    socket.write(`${JSON.stringify(results)}\n`);
  }
  if (refusal) throw refusal;
  return undefined;
}

function parseMessage(line: string): z.infer<typeof messageSchema> {
  try {
    return messageSchema.parse(JSON.parse(line));
  } catch {
    throw new MusterError(
      `Its code sent something that Muster cannot read. It has no network, and may make ${MOST_CALLS_AT_ONCE} calls at once.`,
    );
  }
}
