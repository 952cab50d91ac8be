import { MusterError } from '@muster/events';
import { rerunFailedJobs } from '../../ci/rerun.ts';
import type { Definition } from '../definition.ts';
import { optionalTarget, type Targeted } from '../grammar/operands.ts';
import { runsNamed } from '../request.ts';

export const rerun: Definition<'rerun', Targeted> = {
  word: 'rerun',
  operands: optionalTarget,
  help: 'rerun the failed jobs that a run looked at',
  async handle({ bot, thread, sender }, { target }) {
    const state = (await runsNamed(bot, thread, target)).find(
      ({ result, start }) => result && start?.checks.length,
    );
    if (!state)
      throw new MusterError('No run here has looked at a failed job, so there is nothing to rerun.');
    const problem = await rerunFailedJobs(bot, thread, state, sender);
    if (problem) throw new MusterError(problem);
  },
};
