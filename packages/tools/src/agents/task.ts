import { type AgentDefinition, MusterError, thinkingLevelSchema } from '@muster/events';
import type { Tool } from '@muster/runner';
import { z } from 'zod';
import { listAgents, searchAgents } from './agent-list.ts';
import { childReport } from './child-report.ts';
import { joinLines } from '../shared/wording.ts';
import type { Workbench } from '../workbench.ts';

const DESCRIPTION = `Give a task to another agent and get its report. It sees your files but not this conversation. \
Calls in one turn run together, and their edits are merged into your files. \
model is fast, default, reasoning or inherit. resume goes on with an earlier child. instructions_file adds a project file to its prompt.`;

const input = z.object({
  agent: z.string(),
  task: z.string().optional(),
  input: z.looseObject({}).optional(),
  model: z.string().optional(),
  thinking_level: thinkingLevelSchema.optional(),
  resume: z.string().optional(),
  instructions_file: z.string().optional(),
});

export async function taskTool({ delegation }: Workbench): Promise<Tool<z.infer<typeof input>>> {
  const agents = await delegation.agents();
  return {
    name: 'task',
    description: joinLines(DESCRIPTION, listAgents(agents) || 'There is nobody that you may call.'),
    input,
    effect: 'wait',
    target: (call) => `${call.agent}: ${call.task || JSON.stringify(call.input ?? {})}`,
    subjects: async ({ agent }) => [(await delegation.find(agent))?.name ?? agent],
    async execute(call, context) {
      const agent = await delegation.find(call.agent);
      if (!agent) throw noSuchAgent(call.agent, agents);
      // Models fill an optional argument with an empty value as readily as they leave it out.
      const hasInput = call.input && (agent.input || Object.keys(call.input).length > 0);
      const outcome = await delegation.runAgent(
        {
          agent,
          task: call.task?.trim() ?? '',
          input: hasInput ? call.input : undefined,
          model: call.model || undefined,
          thinking: call.thinking_level,
          resume: call.resume || undefined,
          instructionsFile: call.instructions_file || undefined,
        },
        context,
      );
      const result = childReport(outcome);
      const isTyped = outcome.child.result?.output !== undefined;
      return { ...result, output: joinLines(result.output, !isTyped && `[resume: ${outcome.child.id}]`) };
    },
  };
}

function noSuchAgent(name: string, agents: AgentDefinition[]): MusterError {
  const matches = searchAgents(agents, name);
  const list = listAgents(matches.length > 0 ? matches : agents);
  return new MusterError(joinLines(`There is no agent called ${name}.`, list && `You may call:\n${list}`));
}
