import { expect, it } from 'vitest';
import { essenceOf } from './command-essence.ts';

it.each([
  ['npm test', 'npm test'],
  ['cat package.json && npm test', 'npm test'],
  ['ls src; git status\nnpm test 2>&1 | tail -20', 'npm test 2>&1'],
  ['cd api && ls 2>&1 && pytest -k "a; b"; echo "exit $?"', 'cd api && pytest -k "a; b"'],
  ["sed -i 's/a;b/c/' x.js && make check || echo failed", 'make check'],
  ['node cli.js | grep -q 180', 'node cli.js | grep -q 180'],
  ["sh -c 'make; echo done'", "sh -c 'make; echo done'"],
  ['catkin build', 'catkin build'],
  ['make | tail -1 | grep ok', 'make | tail -1 | grep ok'],
])('takes %j for %j', (command, essence) => {
  expect(essenceOf(command)).toBe(essence);
});

it.each([
  '',
  'ls',
  'grep -q "/ 100" src/cart.js && echo ok',
  'cd src && ! grep -q bug cart.js',
  'cat a | grep b; test -f c',
  "cat > check.sh <<'END'\nmake\nEND",
])('finds no check in %j', (command) => {
  expect(essenceOf(command)).toBeUndefined();
});
