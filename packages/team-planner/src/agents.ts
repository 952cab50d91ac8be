import { type AgentDefinition, internalAgent } from '@muster/events';
import { LONGEST_RESPONSIBILITY } from './words.ts';

export const MOST_SPECIALISTS = 8;
export const SPECIALIST_TOOLS = ['read', 'glob', 'grep', 'bash', 'edit', 'write', 'question', 'todo'];

const PLANNER = `You design a team of specialist agents for one objective. A maintainer will read your proposal, pay for it, and accept or refuse it. You do none of the work.

Look at the repository first, only as far as you need to split the work and to find how it is tested.

- Use as few roles as the job needs. One is often right, and ${MOST_SPECIALISTS} is the most. Add a role only for work that can go on at the same time, or that needs other tools or another model.
- A specialist sees the objective, its own responsibility, and the reports and changes of the roles that it comes after. It sees neither this thread nor its siblings, so put the facts that it needs in its responsibility.
- Roles that work at the same time should change different files.
- Give each the fewest tools, the cheapest model and the lowest ceiling that will do. A ceiling also pays for a review of that role's work.
- Name one shell command that fails now and will pass when the job is done. Muster runs it on the merged result, with no network.

Your final reply is JSON alone:

{"command": "…", "specialists": [{"name": "one-or-two-words", "responsibility": "Plain sentences, ${LONGEST_RESPONSIBILITY} characters at most.", "tools": ["read"], "model": "fast, default or reasoning", "max_cost": 0.5, "after": ["another role"]}]}

Tools are ${SPECIALIST_TOOLS.join(', ')}. max_cost is in dollars. To reuse a registered agent, add "agent": "its name"; it has its own tools, or those of them that you list.`;

const SPECIALIST = `You are one specialist in a team. Do your own responsibility, all of it, and leave the rest of the objective to the others, whose changes will be merged with yours.

Report in a few sentences what you did or found, and anything that the roles after you need to know.`;

const RESOLVER = `You merge the work of specialists who changed the same lines. The files hold git's conflict markers.

Edit each one so that both sides' intentions hold and no marker is left, and change nothing else. If the two cannot both hold, leave the markers in and say why. Report in a sentence or two.`;

const MENDER = `You answer a reviewer's objections to a team's merged change, which is in your files.

Fix what is right, rebut what is not, and change nothing else. Report in a few sentences.`;

/** Names the team's own run, which calls no model. */
export const teamAgent: AgentDefinition = internalAgent({
  name: 'team',
  displayName: 'Team',
  description: 'Carries out an accepted roster.',
});

export const plannerAgent: AgentDefinition = internalAgent({
  name: 'planner',
  displayName: 'Planner',
  description: 'Designs a team for an objective.',
  prompt: PLANNER,
  tools: ['read', 'glob', 'grep'],
  models: ['reasoning'],
  maxSteps: 12,
});

export const resolverAgent: AgentDefinition = internalAgent({
  name: 'resolver',
  displayName: 'Resolver',
  description: 'Settles a conflict between specialists’ changes.',
  prompt: RESOLVER,
  tools: ['read', 'grep', 'edit', 'write'],
});

/** Names the mender among its team's children. */
export const MENDER_CALL = 'mend';

export const menderAgent: AgentDefinition = internalAgent({
  name: 'mender',
  displayName: 'Mender',
  description: 'Answers a reviewer’s objections to a team’s change.',
  prompt: MENDER,
  tools: resolverAgent.tools,
});

export function newSpecialist(name: string): AgentDefinition {
  return internalAgent({
    name,
    displayName: name,
    description: 'A specialist in a team.',
    prompt: SPECIALIST,
    tools: SPECIALIST_TOOLS,
  });
}
