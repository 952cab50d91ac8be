import { z } from 'zod';
import type { Bot } from '../bot.ts';
import { job } from '../jobs.ts';

const changeSchema = z.object({ action: z.string(), installation: z.object({ id: z.number() }) });

const ABOUT_AN_INSTALLATION = new Set(['installation', 'installation_repositories', 'repository']);
/** Each lifts something for which GitHub refuses writes. */
const OPENINGS = new Set(['unlocked', 'unarchived', 'unsuspend', 'new_permissions_accepted', 'added']);

/** Webhooks can come in any order, so these only prompt a look at how things stand now. */
export async function heedChanges({ engine }: Bot, name: string, payload: unknown): Promise<void> {
  const { data } = changeSchema.safeParse(payload);
  if (!data) return;
  await engine.store.queue.send([
    ...(ABOUT_AN_INSTALLATION.has(name) ? [job('installation', String(data.installation.id))] : []),
    ...(OPENINGS.has(data.action) ? [job('wake', 'troubled')] : []),
  ]);
}
