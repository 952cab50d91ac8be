import { type AgentDefinition, MusterError, type RunState } from '@muster/events';
import { type Registry, stripHeader } from '@muster/registry';
import { checkedInput, type ToolContext } from '@muster/runner';
import type { AgentRequest, Delegation } from '@muster/tools';
import type { Workspace } from '@muster/workspace';
import { affordableCeiling } from '../accounts.ts';
import { type ChildRequest, endedChild, hasChild, startChild } from './children.ts';
import { readRun } from '../logs.ts';
import { approvalNeeded, asChildOf, whyNotCallable } from './may-delegate.ts';
import { mergeChild } from './merge-child.ts';
import { chooseModel } from '../start/plan-run.ts';
import { projectPath, readProjectFile } from '../project-file.ts';
import type { Run } from '../run.ts';
import { openTwin } from './twins.ts';

/** Lets a run's tools start other agents, under its rules and out of its budget. */
export function delegationOf(run: Run, earlier: RunState[], workspace: Workspace | undefined): Delegation {
  const { spec } = run.state;
  let loading: Promise<Registry> | undefined;
  const registry = (): Promise<Registry> => (loading ??= run.site.registry());

  return {
    async agents() {
      const { agents } = await registry();
      const refusals = await Promise.all(agents.map((agent) => whyNotCallable(spec, agent)));
      return agents
        .filter((_, index) => !refusals[index])
        .toSorted((first, second) => listingRank(first) - listingRank(second));
    },

    async find(name) {
      const found = (await registry()).find(name);
      return found && 'agent' in found ? found.agent : undefined;
    },

    async runAgent(request, context) {
      if (!hasChild(run.state, context.callId))
        await startChild(run, await plan(run, earlier, request, context));
      const child = await endedChild(run, context.callId);
      return { child, merged: workspace && (await mergeChild(run.site.repository, workspace, child)) };
    },

    async talkToTwin({ message, ...wish }, { callId }) {
      if (!hasChild(run.state, callId)) {
        const { store, models } = run.services;
        const { agent, latest } = await openTwin(store, spec.thread, wish);
        if (message === '') return undefined;
        if (latest && !latest.result)
          throw new MusterError(
            `${wish.name} is still answering another message. Send this in a later turn.`,
          );
        await startChild(run, {
          callId,
          role: 'child',
          agent,
          task: message,
          model: chooseModel(models, agent, spec.policy, {}, spec.model),
          ceiling: await affordableCeiling(store, spec),
          follows: latest?.id,
        });
      }
      return endedChild(run, callId);
    },
  };
}

/** A long list is cut short, and these two are the ones that any job can use. */
function listingRank({ name }: AgentDefinition): number {
  return ['general', 'explorer'].includes(name) ? 0 : 1;
}

/** A person is asked last, so never about a call that was going to fail. */
async function plan(
  run: Run,
  earlier: RunState[],
  request: AgentRequest,
  context: ToolContext,
): Promise<ChildRequest> {
  const { spec } = run.state;
  const refusal = await whyNotCallable(spec, request.agent);
  if (refusal) throw new MusterError(refusal);

  const agent = asChildOf(spec, request.agent);
  const { task, thinking, resume, instructionsFile } = request;
  const previous = resume ? await resumed(run, earlier, agent, resume) : undefined;
  const input =
    previous && request.input === undefined ? undefined : checkedInput(agent, request.input, task);
  if (task === '' && input === undefined) throw new MusterError(`Say what ${agent.name} should do, in task.`);

  const inherits = spec.ultra && !agent.output;
  const wanted = request.model ?? previous?.spec.model.model ?? (inherits ? 'inherit' : undefined);
  const model = chooseModel(run.services.models, agent, spec.policy, { model: wanted, thinking }, spec.model);
  const instructions = instructionsFile
    ? await readInstructions(run, instructionsFile)
    : previous?.spec.instructions;
  const ceiling = Math.min(agent.maxCost ?? Infinity, await affordableCeiling(run.services.store, spec));

  await seekApproval(run, agent, context);
  const { callId } = context;
  return { callId, role: 'child', agent, task, input, model, ceiling, instructions, follows: previous?.id };
}

async function resumed(run: Run, earlier: RunState[], agent: AgentDefinition, id: string): Promise<RunState> {
  const isOurs = [...earlier, run.state].some(({ children }) =>
    children.some(({ childId }) => childId === id),
  );
  const previous = isOurs ? await readRun(run.services.store, id) : undefined;
  if (!previous?.result || previous.spec.agent.name !== agent.name) {
    throw new MusterError(
      `You have no finished ${agent.name} with the id ${id}. Use the id at the end of its report, or leave resume out.`,
    );
  }
  return previous;
}

/** From the commit that maintainers control, since this text goes into a system prompt. */
async function readInstructions({ site, state }: Run, given: string): Promise<string> {
  const path = projectPath(state.spec, given);
  const text = await readProjectFile(site.repository, site.trustedCommit, path);
  if (text !== undefined) return stripHeader(text);
  throw new MusterError(
    `The project has no file ${path}. One that this run or its pull request added does not count: put its words in task.`,
  );
}

async function seekApproval({ state }: Run, agent: AgentDefinition, context: ToolContext): Promise<void> {
  const text = approvalNeeded(state.spec.agent, agent);
  if (!text) return;
  const answer = await context.ask({ kind: 'approval', text });
  if (answer.approved) return;
  throw new MusterError(
    `Not approved. ${agent.name} can do more than you can, and the answer from ${answer.by} was no. ${answer.text ?? ''}`.trim(),
  );
}
