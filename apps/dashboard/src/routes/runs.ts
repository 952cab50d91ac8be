import { dayOf, redactSecrets } from '@muster/events';
import type { RunSummary } from '@muster/store';
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import type { Overview, Project, RunsPage } from '../api.ts';
import type { Backend, Visit } from '../backend.ts';
import { notFound, projectNamed, projectsInView, valid } from '../refusals.ts';
import { lineOf, linesOf, proposalOf } from '../views/lines.ts';
import { findPicture } from '../views/pictures.ts';
import { runView } from '../views/run.ts';

const PAGE_SIZE = 50;
const DAYS_OF_NAMES = 90;

const filterSchema = z.object({
  project: z.string().optional(),
  state: z.enum(['active', 'attention', 'completed', 'failed', 'cancelled']).optional(),
  agent: z.string().optional(),
  person: z.string().optional(),
  search: z.string().max(200).optional(),
  before: z.coerce.number().int().optional(),
});

export function runRoutes(backend: Backend): Hono<Visit> {
  const { summaries } = backend.engine.store;
  const routes = new Hono<Visit>();

  function redacted(context: Context, view: object): Response {
    const json = JSON.stringify(view, (_, value: unknown) =>
      typeof value === 'string' ? redactSecrets(value) : value,
    );
    return context.body(json, 200, { 'content-type': 'application/json' });
  }

  routes.get('/runs', async (context) => {
    const { project, ...filter } = valid(filterSchema, context.req.query());
    const projects = projectsInView(context.var.visitor, project);
    const repositories = projects.map(({ key }) => key);
    const found = linesOf(await summaries.list({ ...filter, repositories, limit: PAGE_SIZE + 1 }), projects);
    const lines = found.slice(0, PAGE_SIZE);
    for (const line of lines.filter(({ isProposing }) => isProposing))
      line.proposal = proposalOf(await backend.lifecycle.find(line.id));
    const before = found.length > PAGE_SIZE ? lines.at(-1)?.family : undefined;
    return redacted(context, { lines, before } satisfies RunsPage);
  });

  routes.get('/overview', async (context) => {
    const runs = await summaries.unfinished(keysInView(context));
    const { running = [], queued = [], waiting = [] } = Object.groupBy(runs, ({ status }) => status);
    return context.json({
      running: running.map(({ id, agent, model, thinking }) => ({ id, agent, model, thinking })),
      queued: queued.length,
      waiting: waiting.length,
    } satisfies Overview);
  });

  routes.get('/names', async (context) => {
    const period = { repositories: keysInView(context), fromDay: dayOf(Date.now()) - DAYS_OF_NAMES };
    const namesOf = async (dimension: 'agent' | 'person'): Promise<string[]> =>
      (await summaries.tallies(period, dimension)).map(({ name }) => name).sort();
    return context.json({ agent: await namesOf('agent'), person: await namesOf('person') });
  });

  routes.get('/runs/:id', async (context) => {
    const { summary, project } = await visibleRun(backend, context);
    const [family, tree] = await Promise.all([
      summaries.family(summary.family),
      backend.lifecycle.tree(summary.id),
    ]);
    const line = lineOf(family.find(({ id }) => id === summary.id) ?? summary, family, project);
    return redacted(context, runView(tree, line, project));
  });

  routes.get('/runs/:id/pictures/:digest', async (context) => {
    const { summary } = await visibleRun(backend, context);
    const picture = findPicture(await backend.lifecycle.tree(summary.id), context.req.param('digest'));
    if (!picture) throw notFound();
    return context.body(Buffer.from(picture.base64, 'base64'), 200, { 'content-type': picture.mediaType });
  });
  return routes;
}

/** The run that the path names, if the visitor may see it. */
export async function visibleRun(
  { engine }: Backend,
  context: Context<Visit>,
): Promise<{ summary: RunSummary; project: Project }> {
  const [summary] = await engine.store.summaries.find([context.req.param('id') ?? '']);
  if (!summary) throw notFound();
  return { summary, project: projectNamed(context.var.visitor, summary.repository) };
}

function keysInView(context: Context<Visit>): string[] {
  return projectsInView(context.var.visitor, context.req.query('project')).map(({ key }) => key);
}
