import { utimesSync } from 'node:fs';
import { expect, it } from 'vitest';
import { temporaryFolder } from '../../../test/support/git.ts';
import { passRecord } from './pass-record.ts';

it('stands for the same check on the same programs, until it fails', () => {
  const [home, programs] = [temporaryFolder(), temporaryFolder()];
  const record = (check = 'node') => passRecord(home, { PATH: programs }, check);
  expect(record().stands).toBe(false);
  record().save(true);
  expect([record().stands, record('python').stands]).toEqual([true, false]);
  record().save(false);
  expect(record().stands).toBe(false);

  record().save(true);
  utimesSync(programs, 0, 0);
  expect(record().stands).toBe(false);
});
