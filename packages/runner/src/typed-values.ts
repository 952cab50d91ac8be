import { type AgentDefinition, messageOf, MusterError, type RunSpec } from '@muster/events';
import { z } from 'zod';

type Json = NonNullable<RunSpec['input']> | null;
type JsonSchema = NonNullable<AgentDefinition['input']>;

export type Checked = { value: Json } | { problem: string };

const FENCED = /```(?:json)?[^\S\n]*\r?\n([^]*)\n\s*```/;

/**
 * The value that a run starts from, if its agent takes one. With none given it is read from the task:
 * JSON, or plain words for an agent that needs only one text.
 */
export function checkedInput(agent: AgentDefinition, given: unknown, task: string): Json | undefined {
  if (agent.output) compile(agent, agent.output);
  if (!agent.input) {
    if (given === undefined) return undefined;
    throw new MusterError(`${agent.name} declares no input. Give it a task in words instead.`);
  }
  const value = given ?? jsonIn(task) ?? fromWords(agent.input, task);
  const checked = check(agent, agent.input, value);
  if ('value' in checked) return checked.value;
  throw new MusterError(
    `The input does not fit ${agent.name}.\n${checked.problem}\nIt takes JSON that matches \`${JSON.stringify(agent.input)}\`.`,
  );
}

/** The value in a typed agent's report, or what is wrong with it. Nothing, for an agent that answers in words. */
export function checkedOutput(agent: AgentDefinition, report: string): Checked | undefined {
  if (!agent.output) return undefined;
  const value = jsonIn(report);
  return value === undefined ? { problem: 'It is not JSON.' } : check(agent, agent.output, value);
}

function check(agent: AgentDefinition, schema: JsonSchema, value: unknown): Checked {
  const parsed = compile(agent, schema).pipe(z.json()).safeParse(value);
  return parsed.success ? { value: parsed.data } : { problem: z.prettifyError(parsed.error) };
}

function compile({ name }: AgentDefinition, schema: JsonSchema): z.ZodType<Json> {
  try {
    return z.fromJSONSchema(schema).pipe(z.custom<Json>());
  } catch (error) {
    throw new MusterError(`A JSON Schema of ${name} cannot be used: ${messageOf(error)}. Mend its file.`);
  }
}

/** Models and people alike put JSON in a code block. */
function jsonIn(text: string): unknown {
  for (const candidate of [text, FENCED.exec(text)?.[1] ?? '']) {
    try {
      return JSON.parse(candidate);
    } catch {
      continue;
    }
  }
  return undefined;
}

function fromWords({ required }: JsonSchema, task: string): Record<string, string> {
  const [only, ...others] = Array.isArray(required) ? required : [];
  return typeof only === 'string' && others.length === 0 && task !== '' ? { [only]: task } : {};
}
