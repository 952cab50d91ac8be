import { findAgent } from '@muster/engine';
import { MusterError } from '@muster/events';
import { isTwin, runId } from '@muster/lifecycle';
import type { Definition } from '../definition.ts';
import { optionalTarget, type Targeted } from '../grammar/operands.ts';
import { runsNamed } from '../request.ts';
import { startRun } from '../run.ts';

const CONTINUE = 'Go on from where you left off, and finish the task.';

export const continueRun: Definition<'continue', Targeted> = {
  word: 'continue',
  operands: optionalTarget,
  help: 'pick up after a limit or a stop',
  async handle(request, { target, options }) {
    if (await request.bot.lifecycle.find(runId(request.key))) return;
    const runs = (await runsNamed(request.bot, request.thread, target)).filter(
      ({ spec, team }) => spec.role !== 'team' || team?.acceptance,
    );
    const cutShort = runs.find(
      ({ result, supersededBy, spec }) =>
        result && result.reason !== 'done' && !supersededBy && !isTwin(spec.agent),
    );
    if (!cutShort) throw new MusterError('No run here was cut short, so there is nothing to continue.');
    if (cutShort.spec.role === 'team') {
      await request.bot.lifecycle.retrySpecialist(cutShort.id, {
        by: request.sender,
        requestId: request.key,
      });
      return;
    }
    await startRun(
      request,
      findAgent(request.configuration, cutShort.spec.agent.name),
      CONTINUE,
      options,
      cutShort.id,
    );
  },
};
