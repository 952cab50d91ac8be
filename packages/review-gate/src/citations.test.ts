import { expect, test } from 'vitest';
import { useProject } from '../test/project.ts';
import { checkCitations } from './index.ts';

const project = useProject();
const three = 'a\nb\nc\n';
const files = {
  'src/cart.js': three,
  'app/[id]/my page.tsx': three,
  'pkg/__init__.py': three,
  Makefile: three,
  'a/index.js': three,
  'b/index.js': three,
};

async function citationsIn(report: string) {
  const change = await project.change(files, { 'src/cart.js': `${three}d\n`, 'src/new.js': three });
  return checkCitations(project.bench().repository, { commit: change.base, change, report });
}

test('finds each cited line in the commit, in the change or nowhere', async () => {
  const citations = await citationsIn(
    'See (src/cart.js:3), `src/cart.js:1-3`, **cart.js:2:7**, /workspace/src/cart.js:1, `app/[id]/my page.tsx:2`, pkg/__init__.py:1, ' +
      'Makefile:2, src/cart.js:4, ./src/new.js:1, src/cart.js:5, src/cart.js:0 and src/invented.js:1. Again src/cart.js:3.',
  );
  expect(citations.map(({ text, path, foundIn }) => [text, path, foundIn])).toEqual([
    ['src/cart.js:3', 'src/cart.js', 'commit'],
    ['src/cart.js:1-3', 'src/cart.js', 'commit'],
    ['cart.js:2:7', 'src/cart.js', 'commit'],
    ['/workspace/src/cart.js:1', 'src/cart.js', 'commit'],
    ['app/[id]/my page.tsx:2', 'app/[id]/my page.tsx', 'commit'],
    ['pkg/__init__.py:1', 'pkg/__init__.py', 'commit'],
    ['Makefile:2', 'Makefile', 'commit'],
    ['src/cart.js:4', 'src/cart.js', 'change'],
    ['./src/new.js:1', 'src/new.js', 'change'],
    ['src/cart.js:5', 'src/cart.js', 'nowhere'],
    ['src/cart.js:0', 'src/cart.js', 'nowhere'],
    ['src/invented.js:1', 'src/invented.js', 'nowhere'],
  ]);
});

test('raises no alarm over what is no citation', async () => {
  const report = [
    'localhost:3000 127.0.0.1:80 db.example.com:5432 https://example.com/a.js:80 at 12:30:05, 16:9, node:22, Node.js:24',
    'node_modules/a/index.js:9 /usr/lib/python3/os.py:9 ../outside.js:1 node:internal/main.js:9 index.js:2',
    '```\nat gone.js:9\n```',
  ];
  expect(await citationsIn(report.join('\n'))).toEqual([]);
});
