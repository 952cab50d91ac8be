import { z } from 'zod';

const branchesSchema = z
  .array(z.object({ properties: z.record(z.string(), z.unknown()).optional() }))
  .catch([]);

/**
 * Anthropic and OpenAI take only a plain object at the top of a tool's schema, and any other fails the whole request.
 * So a choice of objects is offered as one with all of their fields. The tool still checks what it is given.
 */
export function sendableSchema(schema: Record<string, unknown>): Record<string, unknown> {
  const { anyOf, oneOf, allOf, not: _not, enum: _enum, ...plain } = schema;
  const branches = [[plain], anyOf, oneOf, allOf].flatMap((list) => branchesSchema.parse(list));
  const fields = Map.groupBy(
    branches.flatMap(({ properties = {} }) => Object.entries(properties)),
    ([name]) => name,
  );
  const properties = [...fields].map(([name, entries]) => {
    const kinds = entries.map(([, kind]) => kind);
    return [name, kinds.length === 1 ? kinds[0] : { anyOf: kinds }];
  });
  return { ...plain, type: 'object', properties: Object.fromEntries(properties) };
}
