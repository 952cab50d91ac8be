import { readFile } from 'node:fs/promises';
import { expect, it } from 'vitest';
import { settingsJsonSchemas } from './schema.ts';

it.each(Object.entries(settingsJsonSchemas()))(
  'schemas/%s is current; `npm run schemas` rewrites it',
  async (name, schema) => {
    expect(
      JSON.parse(await readFile(new URL(`../../../../schemas/${name}`, import.meta.url), 'utf8')),
    ).toEqual(schema);
  },
);
