import { dayOf } from '@muster/events';
import { type Context, Hono } from 'hono';
import { z } from 'zod';
import type { Project } from '../api.ts';
import type { Backend, Visit } from '../backend.ts';
import { projectsInView, valid } from '../refusals.ts';
import { csvOf } from '../views/csv.ts';
import { spendView } from '../views/spend.ts';

const periodSchema = z.object({
  project: z.string().optional(),
  days: z.coerce.number().int().min(1).max(366).default(30),
});

export function spendRoutes(backend: Backend): Hono<Visit> {
  return new Hono<Visit>()
    .get('/spend', async (context) => {
      const { projects, fromDay } = askedFor(context);
      return context.json(await spendView(backend, projects, fromDay));
    })
    .get('/spend.csv', (context) => {
      const { projects, fromDay } = askedFor(context);
      const lines = ReadableStream.from(csvOf(backend.engine, projects, fromDay));
      return context.body(lines.pipeThrough(new TextEncoderStream()), 200, {
        'content-type': 'text/csv; charset=utf-8',
        'content-disposition': 'attachment; filename="muster-spend.csv"',
      });
    });
}

function askedFor(context: Context<Visit>): { projects: Project[]; fromDay: number } {
  const { project, days } = valid(periodSchema, context.req.query());
  return { projects: projectsInView(context.var.visitor, project), fromDay: dayOf(Date.now()) - days + 1 };
}
