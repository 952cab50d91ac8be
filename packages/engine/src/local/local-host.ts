import { MusterError, rootIdOf, type RunSpec } from '@muster/events';
import type { Host } from '@muster/lifecycle';
import type { Registry } from '@muster/registry';
import type { Lease } from '@muster/workspace';
import { z } from 'zod';
import type { Subject } from './subject.ts';

const originSchema = z.object({ root: z.string(), inPlace: z.boolean(), url: z.string().optional() });
export type LocalOrigin = z.infer<typeof originSchema>;

export function localOriginOf({ id, role, origin }: RunSpec): LocalOrigin {
  const parsed = originSchema.safeParse(origin);
  if (!parsed.success) throw new MusterError(`Run ${id} was started on GitHub. Use its comment there.`);
  // A team works in copies, even when the agent that proposed it did not.
  return role === 'team' ? { ...parsed.data, inPlace: false } : parsed.data;
}

/** What a run in this process was started with. Its children share it. */
export interface LocalSession {
  subject: Subject;
  registry: Registry;
  lease?: Lease;
  canAsk: boolean;
}

/** `adopt` makes a session for a run that another process started. */
export function localHost(
  sessions: Map<string, LocalSession>,
  adopt?: (spec: RunSpec) => Promise<LocalSession>,
): Host {
  return {
    async open(spec) {
      const session = sessions.get(rootIdOf(spec)) ?? (await adopt?.(spec));
      if (!session) throw new MusterError(`Run ${spec.id} belongs to another process.`);
      const { subject, registry, lease, canAsk } = session;
      return {
        ...subject.siteOf(spec),
        checkout: lease && spec.role === 'agent' ? (options) => lease.checkout(options) : undefined,
        registry: async () => registry,
        canAsk,
      };
    },
    announce: () => [],
  };
}
