import { expect, it } from 'vitest';
import { createWorkspace } from '../../../../test/support/workspace.ts';
import { DESKTOP, render } from './chromium.ts';

it('says how to install Chromium when there is none', async () => {
  const { workspace } = await createWorkspace(
    { 'hide.sh': 'type() { :; }' },
    { env: { BASH_ENV: 'hide.sh' } },
  );
  const order = { url: 'about:blank', wants: 'html', ...DESKTOP } as const;
  await expect(render(workspace, order, new AbortController().signal)).rejects.toThrow(
    'apt-get install chromium',
  );
});
