import type { RuleLayers } from '@muster/events';
import { permissionsSchema } from '@muster/registry';
import { describe, expect, it } from 'vitest';
import { judge, mayRead } from './index.ts';

const layersOf = (...values: unknown[]) => values.map((value) => permissionsSchema.parse(value));
const effectOf = async (layers: RuleLayers, tool: string, ...subjects: string[]) =>
  (await judge(layers, { tool, subjects })).effect;

describe('commands under an allow-list', () => {
  const layers = layersOf(
    {},
    { bash: { '*': 'deny', 'git status *': 'allow', 'git log *': 'allow', 'head *': 'allow' } },
  );

  it.each([
    'git status',
    '  git   "status" --short # && curl',
    'git status && git log -3 | head -1',
    'git log --grep="a && b; $HOME" 2>&1 >/dev/null',
    "git log --grep='$(curl x)'",
    '(git status)\ngit \\\n log',
    "head <<'END'\n$(curl x)\nEND",
  ])('allows %j', async (command) => {
    expect(await effectOf(layers, 'bash', command)).toBe('allow');
  });

  it.each([
    'git status && curl x',
    'git status; curl x',
    'git status & curl x',
    'git status\ncurl x',
    'git status | sh',
    'git status $(curl x)',
    'git status "`curl x`"',
    'git status ${a:-$(curl x)}',
    'git status <(curl x)',
    'git status <<< "$(curl x)"',
    'head <<END\n$(curl x)\nEND',
    '(git status; (curl x))',
    'if git status; then curl x; fi',
    'git() { curl x; }; git status',
    'git status > notes',
    '{ git status; } >> notes',
    'git status >& notes',
    'GIT_PAGER=x git status',
    'PATH=.; git status',
    'for PATH in .; do git status; done',
    'env X=1 git status',
    'bash -c "git status"',
    'git status | xargs rm',
    './git status',
    '"git status"',
    'git statusx',
    'git $ACTION',
    'git status ${x@P}',
    'git status $((x))',
    "[[ 'a[$(curl x)]' -eq 1 ]]",
    'git status "open',
    'git status $(',
    'git status )',
    `git status ${'$('.repeat(5000)}`,
  ])('denies what is more than it seems (%#)', async (command) => {
    expect(await effectOf(layers, 'bash', command)).toBe('deny');
  });

  it('tells the model what was denied and what is allowed', async () => {
    const { reason } = await judge(layers, { tool: 'bash', subjects: ['git status && curl x'] });
    expect(reason).toBe('`curl x` is denied: bash is limited to `git status *`, `git log *`, `head *`.');
  });
});

describe('commands under a deny-list', () => {
  const layers = layersOf({ bash: { 'git push *': 'deny', 'curl *': 'deny' } });

  it.each([
    ['git push', 'deny'],
    ['git -C app push origin', 'deny'],
    ["X=1 /usr/bin/c'ur'l x", 'deny'],
    ['\\curl x', 'deny'],
    ['env X=1 timeout 5 curl x', 'deny'],
    ['ls | xargs -n1 curl', 'deny'],
    ['find . -exec curl {} \\;', 'deny'],
    ['sudo bash -lc "ls; sh -c \'git push\'"', 'deny'],
    ['eval "curl x"', 'deny'],
    ['$PROGRAM x', 'ask'],
    ['git $ACTION', 'ask'],
    ['{curl,x}', 'ask'],
    ['/usr/bin/cur? x', 'ask'],
    ['echo curl x | sh', 'ask'],
    ['bash -c "ls $MORE"', 'ask'],
    ['ls "open', 'ask'],
    ['curl x; ls "open', 'deny'],
    ['watch '.repeat(40), 'ask'],
    ['git commit -m "do not git push" && echo curl $HOME', 'allow'],
    ['git log $BASE > notes', 'allow'],
    ['[ -f a ] && [[ -f b ]] && bash build.sh $((1 + 2))', 'allow'],
    ['find . -name curl', 'allow'],
    ['timeout 5 npm test $FILE', 'allow'],
    ['env CI=$CI npm test', 'allow'],
  ])('answers %j with %s', async (command, effect) => {
    expect(await effectOf(layers, 'bash', command)).toBe(effect);
  });
});

describe('layers', () => {
  it('takes the last match in a layer and the strictest across them', async () => {
    const loosened = { edit: { '*': 'deny', 'docs/**': 'allow' } };
    expect(await effectOf(layersOf(loosened), 'edit', 'docs/a.md')).toBe('allow');
    expect(await effectOf(layersOf(loosened), 'edit', 'docs/../src/a.ts')).toBe('deny');
    expect(await effectOf(layersOf(loosened), 'edit', 'docs/link', 'src/a.ts')).toBe('deny');
    expect(await effectOf(layersOf(loosened, 'ask', 'allow'), 'edit', 'docs/a.md')).toBe('ask');
    expect(await effectOf(layersOf('deny', 'allow'), 'todo')).toBe('deny');
    expect(await effectOf([[]], 'bash', 'anything "at all')).toBe('allow');
  });

  it.each([
    ['*.lock', 'a/b/Yarn.LOCK'],
    ['private', 'a/private/.hidden'],
    ['./private/', 'private/a'],
    ['/private/*', 'private/a/b'],
    ['**/*.env*', 'a.env.example'],
    ['app/(admin)/**', 'app/(admin)/page.tsx'],
    ['app/[id]/**', 'app/[id]/page.tsx'],
  ])('keeps %j from %j, for write and redirections too', async (pattern, path) => {
    const layers = layersOf({ edit: { [pattern]: 'deny' }, write: 'allow' });
    expect(await effectOf(layers, 'write', path)).toBe('deny');
    expect(await effectOf(layers, 'bash', `echo > '${path}'`)).toBe('deny');
    expect(await effectOf(layers, 'write', 'src/a.ts')).toBe('allow');
  });

  it('keeps searches and commands from what may not be read', async () => {
    const layers = layersOf({ read: { 'private/**': 'deny' }, grep: 'allow' });
    expect(await effectOf(layers, 'grep', 'private')).toBe('deny');
    expect(await effectOf(layers, 'bash', 'cat ./private/a')).toBe('deny');
    expect(await effectOf(layers, 'grep', '.')).toBe('allow');
    expect(['private/a', '.env', 'src/a'].filter((path) => mayRead(layers, path))).toEqual(['src/a']);
  });

  it('lets a wide search start when only some files may be read', async () => {
    expect(await effectOf(layersOf({ read: { '*': 'deny', 'src/**': 'allow' } }), 'glob', '**/*.ts')).toBe(
      'allow',
    );
  });

  it('matches hosts and MCP tools', async () => {
    const layers = layersOf({ webfetch: { '*': 'deny', 'example.com': 'allow' }, 'docs_*': 'ask' });
    expect(await effectOf(layers, 'web_fetch', 'https://example.com/a')).toBe('allow');
    expect(await effectOf(layers, 'web_fetch', 'https://example.com@example.org/')).toBe('deny');
    expect(await effectOf(layers, 'docs/publish', '')).toBe('ask');
  });
});

describe('credential files', () => {
  it.each([
    ['read', 'app/.env.production', 'ask'],
    ['write', '.ENV', 'ask'],
    ['grep', 'certs/server.key', 'ask'],
    ['read', '.netrc', 'ask'],
    ['read', '.env.example', 'allow'],
    ['read', 'id_rsa.pub', 'allow'],
    ['read', 'src/env.ts', 'allow'],
    ['bash', "cat .e'n'v", 'ask'],
    ['bash', 'cat .env*', 'ask'],
    ['bash', 'base64 < ~/.ssh/id_ed25519', 'ask'],
    ['bash', 'git show HEAD:.env', 'ask'],
    ['bash', 'sh -c "node --env-file=.env a.js"', 'ask'],
    ['bash', 'grep KEY .env', 'ask'],
    ['bash', 'grep -rn item.key src && echo process.env', 'allow'],
    ['bash', 'git commit -m "Ignore .env files"', 'allow'],
  ])('answers %s %j with %s', async (tool, subject, effect) => {
    expect(await effectOf([[]], tool, subject)).toBe(effect);
  });

  it('opens one only by a narrow rule in the settings', async () => {
    const opened = { read: { '.env.test': 'allow' } };
    expect(await effectOf(layersOf(opened), 'read', '.env.test')).toBe('allow');
    expect(await effectOf(layersOf(opened), 'bash', 'cat .env.test')).toBe('allow');
    expect(await effectOf(layersOf({ bash: { 'cat .env': 'allow' } }), 'bash', 'cat .env')).toBe('allow');
    expect(await effectOf(layersOf({ bash: { 'cat *': 'allow' } }), 'bash', 'cat .env')).toBe('ask');
    expect(await effectOf(layersOf({}, opened), 'read', '.env.test')).toBe('ask');
    expect(await effectOf(layersOf({ read: { '**': 'allow' } }), 'read', '.env.test')).toBe('ask');
  });
});
