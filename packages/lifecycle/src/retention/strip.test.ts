import { type EventBody, eventBodySchema, fold, type RunSpec } from '@muster/events';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { changeOf, STARTED, stepsOf } from '../../../../test/support/run-log.ts';
import { storedSpec } from '../../../../test/support/stores.ts';
import { stripped } from './strip.ts';

const CODE = 'const onlyInTheRepository = 1;';

function erased(changes: Partial<RunSpec>, report: string) {
  const { agent } = storedSpec('r1');
  const spec = storedSpec('r1', {
    agent: { ...agent, prompt: CODE, program: { files: [{ path: 'agent.ts', code: CODE }] } },
    input: { files: { 'a.js': CODE } },
    origin: { hunk: { diff: CODE } },
    ...changes,
  });
  const images = [{ mediaType: 'image/png', base64: CODE }];
  const bodies: EventBody[] = [
    { type: 'run_queued', spec },
    STARTED,
    { type: 'message_added', kind: 'task', text: CODE, images },
    ...stepsOf([
      {
        tool: 'bash',
        target: `cat >a.js <<END\n${CODE}\nEND`,
        output: CODE,
        diff: CODE,
        images,
        leaves: changeOf(CODE),
      },
    ]),
    { type: 'transcript_summarised', summary: CODE, covered: 1, madeAt: 1 },
    {
      type: 'subagent_end',
      status: 'completed',
      reason: 'done',
      report,
      output: { lines: [CODE] },
      costUsd: 0,
      citations: [],
      held: [],
      change: changeOf(CODE),
    },
  ];
  const log = bodies.map((body, index) => ({ ...body, runId: 'r1', seq: index + 1, at: 0 }));
  for (const event of stripped(log, 'code')) log[event.seq - 1] = event;
  expect(JSON.stringify(log)).not.toContain(CODE);
  expect(JSON.stringify(log)).not.toContain(changeOf(CODE).patch);
  return fold(log);
}

it('erasing code leaves what people wrote and were shown, and nothing that agents told each other', () => {
  expect(erased({ task: 'Fix it.' }, 'Fixed.')).toMatchObject({
    spec: { task: 'Fix it.' },
    calls: [{ target: 'cat >a.js <<END …' }],
    result: { report: 'Fixed.' },
  });
  for (const role of ['child', 'reviewer', 'planner'] as const) erased({ role, task: CODE }, CODE);
});

interface Field {
  type?: string;
  $ref?: string;
  enum?: unknown;
  const?: unknown;
  items?: Field;
  additionalProperties?: Field;
}

function holdsText(field: Field): boolean {
  const part = field.items ?? field.additionalProperties;
  if (part) return holdsText(part);
  return field.$ref !== undefined || (field.type === 'string' && !field.enum && !field.const);
}

it('knows every field that can hold text, so that a new one is not left out of strip.ts unnoticed', () => {
  const names = new Set<string>();
  JSON.stringify(z.toJSONSchema(eventBodySchema), (key, value) => {
    if (key !== 'properties') return value;
    for (const [name, field] of Object.entries<Field>(value)) if (holdsText(field)) names.add(name);
    return value;
  });
  expect(
    [...names]
      .toSorted()
      .join(' ')
      .replaceAll(/(.{80,}?) /g, '$1\n'),
  ).toMatchInlineSnapshot(`
    "addedTests after agent agentDirs agents aliases base base64 blocks branch build by
    callId capabilities childId code command commands commit description detail diff
    displayName env extras failure fallbackModel files folder folders follows fork gaps
    head id input installation instructions key mediaType mergeOf model models name note
    notes objections options origin original otherRuntime outcome output packages pages
    parent patch path paths pattern problem projects prompt providerOptions reason report
    repository requestId requestedBy requiredCapabilities responsibility reuses reviewModel
    role route runtimes setup shell subject summary system target task text thread tool
    toolCallId toolName tools url verify withdrawn"
  `);
});
