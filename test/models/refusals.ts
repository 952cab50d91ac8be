import { hash } from 'node:crypto';

// What the real services refuse and aimock would take.

interface Block {
  type: string;
  signature?: string;
}

interface Body {
  model?: string;
  reasoning_effort?: string;
  system?: unknown;
  tools?: {
    input_schema?: Record<string, unknown>;
    parameters?: Record<string, unknown>;
    function?: { parameters: Record<string, unknown> };
  }[];
  messages?: { role: string; content: Block[] }[];
}

const BINDS_THOUGHTS = /^claude-\w+-5-\d/;

/** The provider's words, if it would answer this request with a 400. */
export function refusalOf(body: Body): string | undefined {
  const { reasoning_effort: effort = 'low' } = body;
  if (!['low', 'medium', 'high'].includes(effort)) return `invalid reasoning value: '${effort}'`;

  for (const tool of body.tools ?? []) {
    const schema = tool.input_schema ?? tool.parameters ?? tool.function?.parameters;
    const isPlain = schema?.type === 'object' && !['oneOf', 'allOf', 'anyOf'].some((key) => key in schema);
    if (schema && !isPlain) return 'input_schema does not support oneOf, allOf, or anyOf at the top level';
  }
  if (!('system' in body) || !BINDS_THOUGHTS.test(body.model ?? '')) return undefined;

  const stale = body.messages!.findIndex(({ content }, index) =>
    content.some(({ type, signature }) => type === 'thinking' && signature !== signatureAt(body, index)),
  );
  if (stale < 0) return undefined;
  return `messages.${stale}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`;
}

/** Claude signs a thought over all that comes before it, wherever the cache markers are. */
export function signatureAt({ system, tools, messages }: Body, index = Infinity): string {
  const before = [system, tools, messages?.slice(0, index)];
  return hash(
    'sha256',
    JSON.stringify(before, (key, value) => (key === 'cache_control' ? undefined : value)),
  );
}
