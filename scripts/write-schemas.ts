import { writeFile } from 'node:fs/promises';
import { agentJsonSchema } from '../packages/registry/src/index.ts';
import { settingsJsonSchemas } from '../packages/engine/src/settings/schema.ts';

const schemas = { 'agent.schema.json': agentJsonSchema(), ...settingsJsonSchemas() };
for (const [name, schema] of Object.entries(schemas)) {
  await writeFile(
    new URL(`../schemas/${name}`, import.meta.url),
    `${JSON.stringify(schema, undefined, 2)}\n`,
  );
}
