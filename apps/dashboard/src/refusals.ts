import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import { z } from 'zod';
import type { Project } from './api.ts';
import type { Visitor } from './backend.ts';

export function refusal(status: 400 | 403 | 404 | 409 | 413, message: string): HTTPException {
  return new HTTPException(status, { message });
}

export function valid<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw refusal(400, z.prettifyError(parsed.error));
  return parsed.data;
}

export async function validBody<Schema extends z.ZodType>(
  schema: Schema,
  context: Context,
): Promise<z.output<Schema>> {
  return valid(schema, await context.req.json().catch(() => undefined));
}

/** What is hidden from someone is refused in the same words as what does not exist. */
export function notFound(): HTTPException {
  return refusal(404, 'This does not exist, or is in a repository that you cannot write to.');
}

export function projectNamed({ projects }: Visitor, key: string | undefined): Project {
  const project = projects.find((candidate) => candidate.key === key);
  if (!project) throw notFound();
  return project;
}

export function projectsInView(visitor: Visitor, key: string | undefined): Project[] {
  return key === undefined ? visitor.projects : [projectNamed(visitor, key)];
}
