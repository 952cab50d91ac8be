import { Hono } from 'hono';
import { z } from 'zod';
import type { Backend, Visit } from '../backend.ts';
import { projectNamed, validBody } from '../refusals.ts';
import { editSettings, settingsView } from '../views/settings.ts';

const saveSchema = z.object({
  project: z.string(),
  changes: z.record(z.string(), z.string().trim().max(200)),
});

export function settingRoutes({ engine }: Backend): Hono<Visit> {
  return new Hono<Visit>()
    .get('/settings', async (context) => {
      const { visitor } = context.var;
      const { configuration } = await visitor.open(projectNamed(visitor, context.req.query('project')));
      return context.json(settingsView(engine.operator, configuration));
    })
    .post('/settings', async (context) => {
      const { visitor } = context.var;
      const { project: key, changes } = await validBody(saveSchema, context);
      const project = projectNamed(visitor, key);
      await visitor.require(project, 'admin');
      const files = await visitor.open(project);
      const edit = editSettings(engine.operator, files.configuration, changes);
      return context.json(
        await files.save({ ...edit, scope: 'repository', title: 'Change Muster’s settings' }),
      );
    });
}
