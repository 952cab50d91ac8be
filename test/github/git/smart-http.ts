import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { authorise, credentialFor, pushPolicy } from '../api/access.ts';
import type { Incoming, Reply } from '../api/route.ts';
import { announcePushes } from '../state/branches.ts';
import { Refusal, found } from '../state/refusal.ts';
import type { World } from '../state/world.ts';
import { gitEnvironment } from './bare-repository.ts';

export const gitPath = /^\/([^/]+)\/([^/]+?)(?:\.git)?(\/info\/refs|\/git-upload-pack|\/git-receive-pack)$/;

const settings = [
  'uploadpack.allowAnySHA1InWant=true',
  'uploadpack.allowFilter=true',
  'http.receivepack=true',
  'receive.autogc=false',
];

export function installHooks(world: World): void {
  mkdirSync(join(world.directory, 'hooks'));
  const script = '#!/bin/sh\nexec "$HOOK_NODE" "$HOOK_SCRIPT"\n';
  writeFileSync(join(world.directory, 'hooks', 'pre-receive'), script, { mode: 0o755 });
}

export async function serveGit(world: World, request: Incoming): Promise<Reply> {
  const [, owner = '', name = '', service = ''] = gitPath.exec(request.url.pathname) ?? [];
  const repository = found(world.findRepository(owner, name), 'Repository not found.');
  const pushing = request.url.href.endsWith('git-receive-pack');
  const credential = credentialFor(world, request.headers.authorization);
  if (!credential && (pushing || repository.private)) {
    throw new Refusal(401, 'Authentication required', { 'www-authenticate': 'Basic realm="GitHub"' });
  }
  authorise(repository, credential, pushing ? 'contents:write' : 'contents:read');

  const options = [...settings, `core.hooksPath=${join(world.directory, 'hooks')}`];
  const backend = spawn('git', [...options.flatMap((option) => ['-c', option]), 'http-backend'], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...gitEnvironment,
      GIT_PROJECT_ROOT: repository.git.directory,
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol']?.toString(),
      PATH_INFO: service,
      QUERY_STRING: request.url.search.slice(1),
      REQUEST_METHOD: request.method,
      CONTENT_TYPE: request.headers['content-type'],
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'],
      HOOK_NODE: process.execPath,
      HOOK_SCRIPT: join(import.meta.dirname, 'pre-receive.ts'),
      PUSH_POLICY: JSON.stringify(pushPolicy(repository, credential)),
    },
  });
  // A backend that refuses a request exits without reading it, and says why in its reply.
  backend.stdin.on('error', () => {}).end(request.content);
  const output = await buffer(backend.stdout);
  if (pushing && credential) announcePushes(repository, credential.account);
  return parseCgiReply(output);
}

function parseCgiReply(output: Buffer): Reply {
  const end = output.indexOf('\r\n\r\n');
  const lines = output.subarray(0, end).toString().split('\r\n');
  const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')));
  return { status: Number.parseInt(Status), headers, bytes: output.subarray(end + 4) };
}
