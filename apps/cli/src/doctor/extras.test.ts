import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { createSandbox, type Sandbox } from '@muster/sandbox';
import { expect, it } from 'vitest';
import { folderWith } from '../../../../test/registry/fixtures.ts';
import { examineExtras } from './extras.ts';

it('says how to install a missing extra, and counts it as no fault', async () => {
  // With no other Python than the system's, whose libraries are then covered.
  const bwrap = process.env.PATH!.split(delimiter).find((folder) => existsSync(join(folder, 'bwrap')));
  const real = createSandbox({ env: { PATH: bwrap } });
  const readOnly = [{ source: folderWith(), path: '/usr/lib/python3/dist-packages' }];
  const withoutPandas: Sandbox = { open: (enclosure) => real.open({ ...enclosure, readOnly }) };

  expect(await examineExtras(withoutPandas)).toMatchObject([
    { subject: 'Chromium', status: 'ok' },
    {
      subject: 'pandas',
      status: 'skipped',
      text: expect.stringMatching(/analyst.*apt-get install python3-pandas/),
    },
  ]);
});
