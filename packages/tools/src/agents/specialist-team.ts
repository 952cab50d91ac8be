import type { Tool } from '@muster/runner';
import { z } from 'zod';
import type { Workbench } from '../workbench.ts';

const input = z.object({
  objective: z.string().describe('The whole job, for a planner who has not seen your work'),
});

export function specialistTeamTool(workbench: Workbench): Tool<z.infer<typeof input>> {
  return {
    name: 'specialist_team',
    description:
      'Propose a team for a job too large for this run. A maintainer decides whether it runs, on its own budget and without your changes. You do not get its result.',
    input,
    effect: 'wait',
    target: ({ objective }) => objective,
    async execute({ objective }) {
      const id = await workbench.proposeTeam(objective);
      const where = workbench.spec.source.installation
        ? 'Its card will appear in this thread.'
        : `\`muster team --resume ${id}\` shows its card.`;
      return {
        status: 'done',
        outcome: `team ${id}`,
        output: `Team ${id} will run only if a maintainer accepts it. ${where} Say so in your report, and do not do its work yourself.`,
      };
    },
  };
}
