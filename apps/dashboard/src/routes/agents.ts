import { scaffoldAgent } from '@muster/registry';
import { Hono } from 'hono';
import { LRUCache } from 'lru-cache';
import type { AgentSource, AgentsView } from '../api.ts';
import type { Backend, ProjectFiles, Visit, Visitor } from '../backend.ts';
import { projectNamed, refusal, validBody } from '../refusals.ts';
import { draftSchema, editable, existingSchema, preview, SCOPES } from '../views/agent-draft.ts';
import { findListed, listAgents, textOf, versionOf } from '../views/agents.ts';

export function agentRoutes({ engine }: Backend): Hono<Visit> {
  const { env } = engine.operator;
  const routes = new Hono<Visit>();
  /** A draft is checked as it is typed, which should not cost calls to GitHub each time. */
  const lately = new LRUCache<string, ProjectFiles>({ max: 50, ttl: 30_000 });

  async function open(visitor: Visitor, key: string | undefined): Promise<ProjectFiles> {
    const files = await visitor.open(projectNamed(visitor, key));
    lately.set(`${visitor.login} ${key}`, files);
    return files;
  }

  routes.get('/agents', async (context) => {
    const files = await open(context.var.visitor, context.req.query('project'));
    return context.json({
      agents: listAgents(files, env).map(({ entry }) => entry),
      scopes: SCOPES.filter((scope) => files.folders[scope] !== undefined),
      template: scaffoldAgent('my-agent'),
    } satisfies AgentsView);
  });

  routes.get('/agents/:id', async (context) => {
    const files = await open(context.var.visitor, context.req.query('project'));
    const { entry, file } = findListed(files, env, context.req.param('id'));
    return context.json({ entry, text: textOf(file), version: versionOf(file) } satisfies AgentSource);
  });

  routes.post('/agents/check', async (context) => {
    const { visitor } = context.var;
    const draft = await validBody(draftSchema, context);
    const { key } = projectNamed(visitor, draft.project);
    const files = lately.get(`${visitor.login} ${key}`) ?? (await open(visitor, key));
    return context.json(preview(files, env, draft).entry);
  });

  routes.post('/agents/save', async (context) => {
    const { visitor } = context.var;
    const draft = await validBody(draftSchema, context);
    await visitor.require(projectNamed(visitor, draft.project), 'write');
    const files = await open(visitor, draft.project);
    const { entry, file } = preview(files, env, draft);
    const error = entry.problems.find(({ severity }) => severity === 'error');
    if (error) throw refusal(400, `Line ${error.line ?? 1}: ${error.message}`);

    const title = `${'id' in draft ? 'Change' : 'Add'} the ${entry.name} agent`;
    return context.json(
      await files.save({ scope: entry.scope, path: file.path, text: String(file.content), title }),
    );
  });

  routes.post('/agents/delete', async (context) => {
    const { visitor } = context.var;
    const existing = await validBody(existingSchema, context);
    await visitor.require(projectNamed(visitor, existing.project), 'write');
    const files = await open(visitor, existing.project);
    const { entry, file } = editable(files, env, existing);
    return context.json(
      await files.save({ scope: entry.scope, path: file.path, title: `Delete the ${entry.name} agent` }),
    );
  });
  return routes;
}
