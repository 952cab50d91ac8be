import { type EventBody, eventBodySchema, type RunEvent } from '@muster/events';

/** `detail` leaves all that Apply and a follow-up need. `code` leaves the task, the steps, the report and the receipt. */
export type Stripped = 'detail' | 'code';

/** A follow-up's model reads this where the output was. */
const REMOVED = '[Old output removed. Repeat the call if you need it.]';

/** The fields that quote a repository's files or what its commands printed, in whichever event they are. */
const QUOTING = new Set([
  'output',
  'failure',
  'diff',
  'patch',
  'system',
  'prompt',
  'instructions',
  'summary',
]);

/** Agents write these to each other, often around whole files, and nobody was ever shown them in a thread. */
const BETWEEN_AGENTS = new Set(['task', 'report', 'original']);
const PUBLISHED_ROLES = new Set(['agent', 'team', 'specialist']);

/** The events that stripping changes, as they are afterwards. The log still folds, with the same numbering. */
export function stripped(log: RunEvent[], what: Stripped): RunEvent[] {
  const lastSave = log.findLast(({ type }) => type === 'workspace_saved');
  const isPublished = log[0]?.type === 'run_queued' && PUBLISHED_ROLES.has(log[0].spec.role);
  return log.flatMap((event) => {
    const { runId, seq, at, ...body } = event;
    const lighter = event === lastSave ? body : withoutDetail(body);
    const after = what === 'code' ? withoutCode(lighter, isPublished) : lighter;
    return JSON.stringify(after) === JSON.stringify(body) ? [] : [{ ...after, runId, seq, at }];
  });
}

export function detailBytes(log: RunEvent[]): number {
  return stripped(log, 'detail').reduce((sum, after) => sum + sizeOf(log[after.seq - 1]) - sizeOf(after), 0);
}

function withoutDetail(body: EventBody): EventBody {
  switch (body.type) {
    case 'tool_finished':
      return {
        ...body,
        output: body.output.length > REMOVED.length ? REMOVED : body.output,
        diff: undefined,
        pictures: undefined,
        pages: undefined,
        images: undefined,
      };
    case 'workspace_saved':
      return { ...body, change: { ...body.change, patch: '', files: [] } };
    case 'message_added':
      return { ...body, images: undefined };
    default:
      return body;
  }
}

function withoutCode(body: EventBody, isPublished: boolean): EventBody {
  const json = JSON.stringify(withoutCopies(body), (key, value: unknown) => {
    if (typeof value !== 'string') return key === 'files' && Array.isArray(value) ? [] : value;
    if (QUOTING.has(key) || (!isPublished && BETWEEN_AGENTS.has(key))) return key === 'patch' ? '' : '…';
    // The rest of a long command is a script, or a file that it writes.
    return key === 'target' ? value.replace(/\n.*/s, ' …') : value;
  });
  return eventBodySchema.parse(JSON.parse(json));
}

/** Code that no field's name gives away, and the changes that could otherwise still be applied. */
function withoutCopies(body: EventBody): EventBody {
  switch (body.type) {
    case 'run_queued':
      return { ...body, spec: { ...body.spec, input: undefined, startFrom: undefined } };
    case 'message_added':
      return { ...body, text: '…' };
    case 'model_replied': {
      const calls = body.parts.filter((part) => part.type === 'tool-call');
      return { ...body, parts: calls.map((call) => ({ ...call, input: {}, providerOptions: undefined })) };
    }
    case 'subagent_end':
      return { ...body, output: undefined, change: undefined, heldChange: undefined };
    default:
      return body;
  }
}

function sizeOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}
