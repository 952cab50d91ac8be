import { once } from 'node:events';
import type { Services } from './api/api.ts';
import { fullName } from './payloads/repositories.ts';

export type Truthy<Value> = Exclude<Awaited<Value>, undefined | null | false | 0 | ''>;

export async function until<Value>(
  services: Services,
  read: () => Value,
  timeoutMs: number,
): Promise<Truthy<Value>> {
  const { world } = services;
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const value = await read();
    if (value) return value as Truthy<Value>;
    if (world.unknownRoutes.length > 0 || performance.now() >= deadline) {
      throw new Error(`Gave up waiting for ${read.toString()}\n\n${describe(services)}`);
    }
    // The timeout notices changes outside the stand-in, such as a row in the App's store.
    await once(world, 'change', { signal: AbortSignal.timeout(100) }).catch(() => {});
  }
}

function describe({ world, requests, deliveries }: Services): string {
  const comments = world.repositories.flatMap(({ threads }) => threads).flatMap((thread) => thread.comments);
  const sections = {
    'Unknown routes': world.unknownRoutes,
    'Latest deliveries': deliveries.log.map(
      ({ status, name, payload }) => `${status} ${name} ${payload.action ?? ''}`,
    ),
    'Latest requests': requests.map(
      ({ status, method, path, message }) => `${status} ${method} ${path} ${message ?? ''}`,
    ),
    'Latest comments': comments.map(
      ({ thread, user, body }) =>
        `${fullName(thread.repository)}#${thread.number} ${user.login}: ${body.slice(0, 1500)}`,
    ),
  };
  return Object.entries(sections)
    .map(([title, lines]) => `${title}:\n${(lines.slice(-12).join('\n') || 'none').replaceAll(/^/gm, '  ')}`)
    .join('\n');
}
