import { once } from 'node:events';
import { mkdtempDisposable } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { MusterError } from '@muster/events';
import type { ToolContext } from '@muster/runner';
import type { Workbench } from '../workbench.ts';
import { MAX_FILE_BYTES } from '../files/text-file.ts';
import { type Order, renderApart, type Rendering } from '../web/chromium.ts';

export const PROJECT_ORIGIN = 'http://project.localhost';

/** Browsers work out the rest from their content. */
const TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.htm', 'text/html; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
  ['.css', 'text/css'],
  ['.js', 'text/javascript'],
  ['.mjs', 'text/javascript'],
]);

interface FileOrder extends Pick<Order, 'width' | 'height'> {
  /** Relative to the project's root. */
  path: string;
  /** Shown in place of what the file holds now. */
  content?: Buffer;
}

/**
 * Takes a picture of one of the project's files. Chromium's only way out is a server that answers from the
 * workspace, so a page cannot show a file that the rules keep from the agent, and cannot reach the network.
 */
export async function renderFile(
  { sandbox, workspace: { files } }: Workbench,
  { path, content, ...size }: FileOrder,
  context: ToolContext,
): Promise<Rendering> {
  /** `/style.css` means the site's root, which may be any folder above the page. */
  async function find(wanted: string): Promise<Buffer | undefined> {
    if (wanted === path && content) return content;
    for (const candidate of [wanted, ...foldersAbove(path).map((folder) => posix.join(folder, wanted))]) {
      if (!(await files.exists(candidate))) continue;
      const isReadable = [candidate, await files.resolve(candidate)].every((name) => context.mayRead(name));
      return isReadable || candidate === path ? files.read(candidate, MAX_FILE_BYTES) : undefined;
    }
    return undefined;
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '');
    const wanted = posix.normalize(decodeURIComponent(url.pathname)).slice(1);
    const body = url.origin === PROJECT_ORIGIN ? await find(wanted) : undefined;
    const type = TYPES.get(posix.extname(wanted).toLowerCase());
    response.writeHead(body ? 200 : 404, type ? { 'content-type': type } : {}).end(body);
  }

  if (!content && !(await files.exists(path))) throw new MusterError(`${path} does not exist.`);
  const server = createServer((request, response) => {
    answer(request, response).catch(() => response.writeHead(404).end());
  });
  await using folder = await mkdtempDisposable(join(tmpdir(), 'muster-files-'));
  const socket = join(folder.path, 'socket');
  using _listening = { [Symbol.dispose]: () => server.close().closeAllConnections() };
  await once(server.listen(socket), 'listening');
  const url = `${PROJECT_ORIGIN}/${path.split('/').map(encodeURIComponent).join('/')}`;
  return await renderApart(sandbox, socket, { url, wants: 'picture', ...size }, context.signal);
}

/** Nearest first, without the root. */
function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === '.' ? [] : [folder, ...foldersAbove(folder)];
}
