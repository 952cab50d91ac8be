import { decisionSchema } from '@muster/events';
import { Hono } from 'hono';
import { z } from 'zod';
import type { Backend, Visit } from '../backend.ts';
import { refusal, validBody } from '../refusals.ts';
import { canRetry } from '../views/lines.ts';
import { visibleRun } from './runs.ts';

const answerSchema = z.object({
  callId: z.string(),
  approved: z.boolean(),
  text: z.string().max(65_536).optional(),
});

/** Each asks what its typed equal on GitHub asks: write access to stop, and the project's own role for the rest. */
export function controlRoutes(backend: Backend): Hono<Visit> {
  const { lifecycle } = backend;
  const routes = new Hono<Visit>();

  routes.post('/runs/:id/stop', async (context) => {
    const { visitor } = context.var;
    const { summary, project } = await visibleRun(backend, context);
    await visitor.require(project, 'write');
    if (!(await lifecycle.stop(summary.id, visitor.login))) throw refusal(409, 'This run has already ended.');
    return context.json({});
  });

  routes.post('/runs/:id/answer', async (context) => {
    const { visitor } = context.var;
    const { summary, project } = await visibleRun(backend, context);
    const { callId, ...answer } = await validBody(answerSchema, context);
    await visitor.require(project, 'command');
    if (!(await lifecycle.answer(summary.id, callId, { ...answer, by: visitor.login })))
      throw refusal(409, 'That question is no longer open.');
    return context.json({});
  });

  routes.post('/runs/:id/accept', async (context) => {
    const { visitor } = context.var;
    const { summary, project } = await visibleRun(backend, context);
    const { revision } = await validBody(z.object({ revision: z.int() }), context);
    await visitor.require(project, 'command');
    if (backend.isLocal) throw refusal(409, 'Answer in the terminal that proposed this team.');
    if (!(await lifecycle.controlTeam(summary.id, { kind: 'accept', revision, by: visitor.login })))
      throw refusal(409, 'The proposal has changed or been answered. Read it again.');
    return context.json({});
  });

  routes.post('/runs/:id/decide', async (context) => {
    const { visitor } = context.var;
    const { summary, project } = await visibleRun(backend, context);
    const { decision } = await validBody(z.object({ decision: decisionSchema }), context);
    await visitor.require(project, 'command');
    await visitor.decide(summary.id, decision);
    return context.json({});
  });

  routes.post('/runs/:id/retry', async (context) => {
    const { visitor } = context.var;
    const { summary, project } = await visibleRun(backend, context);
    await visitor.require(project, 'command');
    if (!canRetry(summary, await backend.engine.store.summaries.family(summary.family)))
      throw refusal(409, 'This run has not ended, or is not one that can be retried.');
    const { state } = await lifecycle.tree(summary.id);
    return context.json({ id: await visitor.retry(state, project) });
  });
  return routes;
}
