import { expect, test } from 'vitest';
import { createLog } from './log.ts';

test('a line is JSON with its fields, and holds no secret and no webhook', () => {
  const lines: string[] = [];
  const log = createLog('info', ['the-operators-own-key'], { write: (line) => void lines.push(line) });
  const token = `ghs_${'a1B2'.repeat(9)}`;
  const error = Object.assign(new Error(`Refused ${token}`), { event: { body: 'a private comment' } });

  log.child({ name: 'probot' }).error({ run: 'r1', err: error }, 'Key the-operators-own-key failed');
  log.error(error);

  expect(JSON.parse(lines[0]!)).toMatchObject({ level: 'error', run: 'r1', msg: 'Key [redacted] failed' });
  expect(lines).toHaveLength(2);
  expect(lines.join('')).not.toMatch(/ghs_|private comment/);
});
