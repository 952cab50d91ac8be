import type { Repository } from '@muster/workspace';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { draftSettings } from './draft-settings.ts';

function draftFrom(...workflows: string[]) {
  const files = workflows.map((text, index) => ({
    path: `.github/workflows/${index}.yml`,
    bytes: 0,
    content: Buffer.from(text),
  }));
  const repository: Pick<Repository, 'readFiles'> = { readFiles: async () => files };
  return draftSettings(repository as Repository, 'head');
}

it('carries over services, installs that set-up would not choose, and scripts that must stay whole', async () => {
  const draft = await draftFrom(
    `\uFEFFon:\r\n  pull_request:\r\njobs:
  test:
    services:
      db: { image: 'postgres:17', env: { POSTGRES_DB: shop }, ports: ['5433:5432'] }
      cache: { image: redis, ports: [6379] }
      search: { image: 'opensearch:2' }
    defaults: { run: { working-directory: api } }
    steps:
      - run: pip install -e '.[test]'
      - run: cargo build --release && npm run ci
      - run: |
          export MODE=test
          pytest
      - run: npm test -- --shard \${{ matrix.shard }}
      - { run: npm run lint, continue-on-error: true }
  ship: { environment: production, steps: [{ run: make check-live }] }
`,
    'on: push\njobs: { nightly: { steps: [{ run: make slow-tests }] } }',
    'not: [a workflow',
  );
  expect(parse(draft)).toEqual({
    setup: ["cd api && pip install -e '.[test]'"],
    build: ['cd api && cargo build --release'],
    verify: ['cd api && npm run ci', 'set -e\ncd api\nexport MODE=test\npytest'],
    env: { POSTGRES_DB: 'shop' },
    services: [{ name: 'postgres', port: 5433 }, { name: 'redis' }],
  });
  expect(draft).toMatch(/Left out: .*--shard.*\n.*Left out: .*lint\n.*Left out: the service opensearch/);
});

it('says so when there is nothing to draft from', async () => {
  const draft = await draftFrom();
  expect([parse(draft), draft]).toEqual([{}, expect.stringContaining('No workflow tests this project')]);
});
