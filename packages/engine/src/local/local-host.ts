import { MusterError, plural, type RunSpec } from '@muster/events';
import type { Briefing, Host } from '@muster/lifecycle';
import type { Registry } from '@muster/registry';
import type { Lease, LocalCheckout } from '@muster/workspace';
import { z } from 'zod';
import { projectInstructions } from '../project-instructions.ts';

const MOST_NAMES = 40;

const originSchema = z.object({ root: z.string(), inPlace: z.boolean() });
export type LocalOrigin = z.infer<typeof originSchema>;

export function localOriginOf({ id, origin }: RunSpec): LocalOrigin {
  const parsed = originSchema.safeParse(origin);
  if (!parsed.success) throw new MusterError(`Run ${id} was started on GitHub. Use its comment there.`);
  return parsed.data;
}

/** What a run in this process was started with. Its children share it. */
export interface LocalSession {
  checkout: LocalCheckout;
  registry: Registry;
  lease?: Lease;
  canAsk: boolean;
}

export function localHost(sessions: Map<string, LocalSession>): Host {
  return {
    async open(spec) {
      const session = sessions.get(spec.ancestors.at(-1)?.id ?? spec.id);
      if (!session) throw new MusterError(`Run ${spec.id} belongs to another process.`);
      const { checkout, registry, lease, canAsk } = session;
      const { repository } = checkout;
      return {
        repository,
        checkout: lease && spec.role === 'agent' ? (options) => lease.checkout(options) : undefined,
        brief: async ({ previous }) =>
          briefing(previous ? [] : await repository.listFiles(spec.source.commit)),
        instructions: () => projectInstructions(repository, spec.source.commit),
        trustedCommit: spec.source.commit,
        registry: async () => registry,
        canAsk,
      };
    },
    announce: () => [],
  };
}

/** A few dozen names save the step that nearly every agent would spend on looking around. */
function briefing(paths: string[]): Briefing {
  const names = paths.length <= MOST_NAMES ? paths : topLevel(paths);
  const more = names.length > MOST_NAMES ? ', …' : '';
  const text = names.length > 0 ? `Files: ${names.slice(0, MOST_NAMES).join(', ')}${more}` : '';
  return { text, images: [], gaps: [], checks: [] };
}

function topLevel(paths: string[]): string[] {
  const groups = Map.groupBy(paths, (path) => path.replace(/\/.*/s, '/'));
  return [...groups].map(([name, files]) =>
    name.endsWith('/') ? `${name} (${plural(files.length, 'file')})` : name,
  );
}
