import { agentsReply } from '../../views/replies.ts';
import type { Definition } from '../definition.ts';
import { nothing } from '../grammar/operands.ts';

export const agents: Definition<'agents'> = {
  word: 'agents',
  operands: nothing,
  help: 'list the agents, as `/agents` does',
  handle: (request) => request.say(agentsReply(request.configuration)),
};
