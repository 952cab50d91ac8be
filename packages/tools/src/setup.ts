import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { describeSetupFailure } from './setup-failure.ts';
import type { Workbench } from './workbench.ts';

const input = z.object({});

export function setupTool({ workspace }: Workbench): Tool<z.infer<typeof input>> {
  return {
    name: 'setup',
    description: 'Install dependencies after changing a manifest.',
    input,
    effect: 'execute',
    target: () => 'dependencies',
    async execute(_, { signal }) {
      const { status, commands, failure } = await workspace.reinstall(signal);
      if (failure) {
        const { exitCode } = failure;
        return {
          status: 'failed',
          output: describeSetupFailure(failure),
          outcome: `exit ${exitCode}`,
          exitCode,
        };
      }
      if (status === 'none') {
        const output =
          'Nothing was installed: the project has no lockfile or `setup:` command. Say in your report what it needs.';
        return { status: 'done', output, outcome: 'nothing to install' };
      }
      return { status: 'done', output: `Installed with: ${commands.join('; ')}`, outcome: 'installed' };
    },
  };
}
