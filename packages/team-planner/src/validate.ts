import { formatDollars } from '@muster/budget';
import {
  type AgentDefinition,
  listed,
  messageOf,
  type Micros,
  type ModelChoice,
  MusterError,
  type Roster,
  type Specialist,
  toMicros,
  totalOf,
} from '@muster/events';
import { z } from 'zod';
import { MOST_SPECIALISTS, newSpecialist, SPECIALIST_TOOLS } from './agents.ts';
import { wholeCents } from './allowance.ts';
import { inDependencyOrder } from './schedule.ts';
import { LONGEST_RESPONSIBILITY, oneVisibleLine } from './words.ts';

const LONGEST_COMMAND = 300;
/** Muster's own runs, and the words that make `/muster edit <word> …` a sentence rather than a command. */
const RESERVED_NAME =
  /^(?:team|planner|resolver|mender|reviewer|the|an?|this|that|these|those|all|any|each|every|everything|my|our|your|its?|some|now|please|pls|thanks)$/;
/** Whoever these started would be on no card. */
const DELEGATING_TOOLS = ['task', 'specialist_team', 'pair'];

const nameSchema = z.string().trim().toLowerCase();

const roleSchema = z.object({
  name: nameSchema.regex(/^[a-z][a-z\d-]{0,29}$/, 'expected up to 30 letters, digits and hyphens'),
  responsibility: z.string().transform(oneVisibleLine).pipe(z.string().min(1).max(LONGEST_RESPONSIBILITY)),
  agent: nameSchema.nullish(),
  tools: z.array(nameSchema).nullish(),
  model: z.string().trim().min(1).max(100),
  max_cost: z.number().min(0.01).max(1e6),
  after: z.array(nameSchema).nullish(),
});
type Role = z.infer<typeof roleSchema>;

const proposalSchema = z.object({
  command: z
    .string()
    .trim()
    .min(1)
    .max(LONGEST_COMMAND)
    .refine((command) => command === oneVisibleLine(command), 'expected one line, with single spaces'),
  specialists: z.array(roleSchema).min(1).max(MOST_SPECIALISTS),
});

/** What a proposal has to stay within. */
export interface Bounds {
  teamCeiling: Micros;
  specialistCeiling: Micros;
  overhead: Micros;
  /** Those that it may reuse. */
  agents: AgentDefinition[];
  /** Throws a `MusterError` for a model that is unknown or has no price. */
  chooseModel(route: string, agent: AgentDefinition): ModelChoice;
}

/** The roster in a planner's reply, or every fault in it, in words that the planner can act on. */
export function readProposal(reply: string, bounds: Bounds): { roster: Roster } | { faults: string[] } {
  let json: unknown;
  try {
    json = JSON.parse(reply.slice(reply.search(/\{\s*"/), reply.lastIndexOf('}') + 1));
  } catch (error) {
    return { faults: [`The reply is not JSON: ${messageOf(error)}.`] };
  }
  const { data: proposal, error } = proposalSchema.safeParse(json);
  if (!proposal) return { faults: error.issues.map(({ path, message }) => `${path.join('.')}: ${message}.`) };

  const faults: string[] = [];
  const names = proposal.specialists.map(({ name }) => name);
  const specialists = proposal.specialists.flatMap(
    (role) => settle(role, names, bounds, (fault) => faults.push(`${role.name}: ${fault}`)) ?? [],
  );
  const { ordered, stuck } = inDependencyOrder(specialists);
  if (stuck.length > 0) faults.push(`There is a cycle, so ${listed(stuck)} could never start.`);

  const roster = { specialists: ordered, command: proposal.command, overhead: bounds.overhead };
  const total = totalOf({ ...roster, specialists });
  if (total > bounds.teamCeiling) {
    faults.push(
      `With ${formatDollars(bounds.overhead)} for planning, merging and review the total is ${formatDollars(total)}, which is over the team’s ceiling of ${formatDollars(bounds.teamCeiling)}.`,
    );
  }
  return faults.length > 0 ? { faults } : { roster };
}

function settle(
  role: Role,
  names: string[],
  bounds: Bounds,
  fault: (text: string) => void,
): Specialist | undefined {
  const { name, responsibility, model: route } = role;
  const after = [...new Set(role.after)];
  if (RESERVED_NAME.test(name)) fault('That name is reserved.');
  if (names.indexOf(name) !== names.lastIndexOf(name)) fault('Two roles have this name.');
  for (const other of after)
    if (!names.includes(other)) fault(`It comes after ${other}, which is not a role.`);

  const base = role.agent ? bounds.agents.find((agent) => agent.name === role.agent) : newSpecialist(name);
  if (!base) {
    fault(`${role.agent} is not an agent that this team may reuse.`);
    return undefined;
  }

  const available = base.tools.filter((tool) => !DELEGATING_TOOLS.includes(tool));
  const tools = [...new Set(role.tools ?? (role.agent ? available : []))];
  const unknown = tools.filter((tool) => !available.includes(tool));
  if (unknown.length > 0) fault(`It cannot have ${listed(unknown)}. Choose from ${listed(available)}.`);
  if (tools.length === 0 && !role.agent) fault(`It needs tools. Choose from ${listed(SPECIALIST_TOOLS)}.`);

  const ceiling = wholeCents(toMicros(role.max_cost));
  const most = Math.min(bounds.specialistCeiling, base.maxCost ?? Infinity);
  if (ceiling > most) fault(`Its max_cost is over the ${formatDollars(most)} that it may spend.`);

  const agent = { ...base, name, displayName: name, aliases: [], tools, agents: [] };
  try {
    const model = bounds.chooseModel(route, agent);
    return { name, responsibility, agent, reuses: role.agent ?? undefined, route, model, ceiling, after };
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    fault(error.message);
    return undefined;
  }
}
