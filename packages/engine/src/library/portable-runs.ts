import {
  type AgentDefinition,
  agentDefinitionSchema,
  MusterError,
  NO_COMMIT,
  type RunSpec,
  shortSha,
} from '@muster/events';
import { z } from 'zod';
import type { LocalSession } from '../local/local-host.ts';
import type { LocalProject } from '../local/open-project.ts';
import { openCheckout, type Subject } from '../local/subject.ts';
import { withoutFiles } from './subjects.ts';

const portableOriginSchema = z.object({ canAsk: z.boolean(), agents: z.array(agentDefinitionSchema) });

/** What another process needs beyond the run's own spec. It travels in the run's origin. */
export function portableOrigin(canAsk: boolean, agents: AgentDefinition[]): Subject['origin'] {
  return z.record(z.string(), z.json()).parse(JSON.parse(JSON.stringify({ canAsk, agents })));
}

/** Rebuilds, on this process's folder, the session of a run that another started. */
export async function adoptRun(
  project: Omit<LocalProject, 'lifecycle'>,
  spec: RunSpec,
  registryWith: (agents: AgentDefinition[]) => LocalSession['registry'],
): Promise<LocalSession> {
  const { canAsk, agents } = portableOriginSchema.parse(spec.origin);
  const session = { canAsk, registry: registryWith(agents) };
  const { commit } = spec.source;
  if (commit === NO_COMMIT) return { ...session, subject: withoutFiles(project.root) };

  const subject = await openCheckout(project);
  const found = await subject
    .siteOf(spec)
    .repository.mergeBase(commit, commit)
    .catch(() => undefined);
  if (found) return { ...session, subject };
  throw new MusterError(
    `The worker’s clone in ${project.root} does not have commit ${shortSha(commit)}. Commit and push your work, and fetch it there.`,
  );
}
