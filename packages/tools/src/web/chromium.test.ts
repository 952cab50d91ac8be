import { expect, it } from 'vitest';
import { createWorkspace } from '../../../../test/support/workspace.ts';
import { DESKTOP, render } from './chromium.ts';

it.each([
  ['none', ':'],
  ['only the script that leads to Ubuntu’s snap', 'echo chromium-browser'],
])('says how to install Chromium when there is %s', async (_what, answer) => {
  const { workspace } = await createWorkspace(
    { 'hide.sh': `type() { ${answer}; }`, 'chromium-browser': '#!/bin/sh\nexec /snap/bin/chromium "$@"\n' },
    { env: { BASH_ENV: 'hide.sh' } },
  );
  const order = { url: 'about:blank', wants: 'html', ...DESKTOP } as const;
  await expect(render(workspace, order, new AbortController().signal)).rejects.toThrow(
    'apt-get install chromium',
  );
});
