import { expect, test } from 'vitest';
import { updatesLockfile, withoutInstalls, withoutToolInstalls } from './install-commands.ts';

test.each([
  ['npm ci && npm test', 'true && npm test'],
  ['cd web\n  pnpm install --frozen-lockfile\npnpm test', 'cd web\n  true\npnpm test'],
  ['yarn; yarn test', 'true; yarn test'],
  ['npm ci --prefix web 2>&1 | tail', 'true 2>&1 | tail'],
  ['pip install -e ".[dev]"', 'true'],
])('set-up stands in for the install in %j', (script, rest) => {
  expect(withoutInstalls(script)).toBe(rest);
});

test.each(['npm install left-pad', 'npm init', 'yarn --version', 'yarn --cwd web test', 'echo npm ci'])(
  '%j is no plain install',
  (script) => expect(withoutInstalls(script)).toBe(script),
);

test('a tool that CI fetches is not fetched again', () => {
  expect(withoutToolInstalls('sudo apt-get -y install \\\n  jq\npip install nox && nox')).toBe(
    'true\ntrue&& nox',
  );
});

test('a frozen install never mends a lockfile', () => {
  expect(['npm ci', 'uv sync --locked', 'npm install', 'poetry lock'].map(updatesLockfile)).toEqual([
    false,
    false,
    true,
    true,
  ]);
});
