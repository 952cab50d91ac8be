import type { Project } from '@muster/events';
import { createSandbox } from '@muster/sandbox';
import { expect, test } from 'vitest';
import { openShell } from '../../../../test/registry/fixtures.ts';
import { projectWith } from '../../../../test/registry/installer-fixture.ts';
import { serviceEnvironment } from './services.ts';
import { startProject } from './start-project.ts';

const sandbox = createSandbox({ env: process.env });

async function start(settings: Partial<Project>) {
  const project = projectWith(settings);
  const shell = await openShell(sandbox, { env: { ...serviceEnvironment(project), ...project.env } });
  return { ...shell, failure: await startProject(shell.session, project, new AbortController().signal) };
}

test('PostgreSQL is ready for the build, alive across commands, and fresh in each session', async () => {
  const settings = {
    services: [{ name: 'postgres' }],
    env: { DATABASE_URL: 'postgres://shop:dummy@localhost/shop-test' },
    build: [`psql "$DATABASE_URL" -c 'create table orders (id int)'`],
  };
  const [first, second] = await Promise.all([start(settings), start(settings)]);
  expect([first.failure, second.failure]).toEqual([undefined, undefined]);

  await first.run(`psql "$DATABASE_URL" -c 'insert into orders values (1)'`);

  const count = `psql shop-test -Atc 'select count(*) from orders'`;
  expect([await first.print(count), await second.print(count)]).toEqual(['1', '0']);
});

test('any command can be a service', async () => {
  // The check that it is ready hangs up unread, which can reset the connection.
  const command = `node -e "net.createServer((socket) => socket.on('error', () => {}).end('served')).listen(8080)"`;
  const { print } = await start({
    services: [{ name: 'api', command, port: 8080 }],
    build: ['cat </dev/tcp/localhost/8080 >built'],
  });
  expect(await print('cat built')).toBe('served');
});

test('a service that ends, or a build that fails, is reported with its output', async () => {
  const command = 'echo no settings; exit 2';
  const ended = await start({ services: [{ name: 'api', command, port: 8080 }], build: ['touch built'] });
  expect(ended.failure).toEqual({
    command,
    exitCode: 2,
    output: expect.stringMatching(/^no settings\n.*foreground/),
  });
  expect(await ended.print('ls')).toBe('');

  const broken = await start({ build: ['echo broken\nfalse\necho hidden'] });
  expect(broken.failure).toMatchObject({ exitCode: 1, output: 'broken' });
});
