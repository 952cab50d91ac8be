import { execFile } from 'node:child_process';
import { existsSync, globSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Hono } from 'hono';
import { compress } from 'hono/compress';
import { getMimeType } from 'hono/utils/mime';

const isClone = import.meta.filename.endsWith('.ts');
const root = join(import.meta.dirname, isClone ? '../../../..' : '..');
const built = join(root, 'dist/dashboard');
const page = join(built, 'index.html');
let building: Promise<void> | undefined;

/** The browser's half. It holds no data, so anyone may have it. */
export function assetRoutes(): Hono {
  return fileRoutes().get('*', async (context) =>
    context.html(await builtPage(), 200, { 'cache-control': 'no-cache' }),
  );
}

export function fileRoutes(): Hono {
  return new Hono().get('/assets/:name{[\\w-]+\\.\\w+}', compress(), async (context) => {
    const name = context.req.param('name');
    const bytes = await readFile(join(built, 'assets', name)).catch(() => undefined);
    if (!bytes) return context.notFound();
    return context.body(bytes, 200, {
      'content-type': getMimeType(name) ?? 'application/octet-stream',
      // Each name holds a hash of its content.
      'cache-control': 'public, max-age=31536000, immutable',
    });
  });
}

/** The addresses of the stylesheet and the icon, for other pages to share. */
export async function dashboardLook(): Promise<{ stylesheet?: string; icon?: string }> {
  const markup = await builtPage();
  const linked = (rel: string): string | undefined =>
    new RegExp(`rel="${rel}"[^>]*href="([^"]+)"`).exec(markup)?.[1];
  return { stylesheet: linked('stylesheet'), icon: linked('icon') };
}

async function builtPage(): Promise<string> {
  await (building ??= buildIfStale().finally(() => (building = undefined)));
  return readFile(page, 'utf8');
}

/** The package ships the pages built. A clone builds them when they are first asked for, and after a change. */
async function buildIfStale(): Promise<void> {
  if (!isClone) return;
  const workspace = join(root, 'apps/dashboard');
  const sources = globSync([join(workspace, 'src/browser/**'), join(workspace, 'package.json')]);
  const builtAt = existsSync(page) ? statSync(page).mtimeMs : 0;
  if (sources.every((source) => statSync(source).mtimeMs < builtAt)) return;
  await promisify(execFile)(process.execPath, [join(root, 'node_modules/vite/bin/vite.js'), 'build'], {
    cwd: workspace,
    env: {},
  });
}
