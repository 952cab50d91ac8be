import { receiptOf, tokensOf } from '@muster/budget';
import {
  describeChange,
  describeEnding,
  describeProof,
  describeReview,
  diffOf,
  type RunState,
  type RunTree,
  shortSha,
  stepLimitOf,
  textOf,
  type ToolResult,
  type Turn,
} from '@muster/events';
import type { CallView, Project, RunLine, RunView, TurnView } from '../api.ts';
import { proposalOf } from './lines.ts';
import { code, notesOn } from './notes.ts';
import { galleryView, picturesOf } from './pictures.ts';
import { readable } from './readable.ts';

const MESSAGES: Record<string, string> = {
  task: 'Briefing and task',
  steer: 'Message from a person',
  notice: 'Notice from Muster',
  objections: 'The reviewer’s objections',
};

export function runView(tree: RunTree, line: RunLine, project: Project): RunView {
  const { state } = tree;
  const { spec, result } = state;
  const { review, proof, change } = result ?? {};
  const reviewer = tree.children.findLast((child) => child.state.spec.role === 'reviewer');
  return {
    line: { ...line, proposal: proposalOf(state) },
    name: spec.agent.displayName,
    ending: result && describeEnding(state),
    related: relatedTo(state),
    report: result && readable(result.report),
    detail: result?.detail,
    notes: notesOn(state),
    review: review && { ...review, badge: describeReview(review, String), runId: reviewer?.state.id },
    proof: proof && { ...proof, ...describeProof(proof, code) },
    change: change && {
      summary: describeChange(change),
      diff: diffOf(change),
      outcome: outcomeOf(state, project),
    },
    heldDiff: result?.heldChange && diffOf(result.heldChange),
    gallery: galleryView(tree),
    receipt: receiptOf(tree),
    turns: turnsOf(state),
    setup: setupOf(state),
  };
}

function relatedTo({ spec, supersededBy }: RunState): RunView['related'] {
  const ids = { 'Started by': spec.ancestors[0]?.id, Follows: spec.follows, 'Followed by': supersededBy };
  return Object.entries(ids).flatMap(([label, id]) => (id ? [{ label, id }] : []));
}

function outcomeOf({ decision }: RunState, { url }: Project): { label: string; url: string } | undefined {
  const { commit, pullRequest } = decision?.outcome ?? {};
  if (url && commit) return { label: `Commit ${shortSha(commit)}`, url: `${url}/commit/${commit}` };
  return url && pullRequest
    ? { label: `Pull request #${pullRequest}`, url: `${url}/pull/${pullRequest}` }
    : undefined;
}

function turnsOf({ turns }: RunState): TurnView[] {
  let steps = 0;
  return turns.map((turn: Turn): TurnView => {
    if (turn.type === 'message_added')
      return { kind: 'message', label: MESSAGES[turn.kind] ?? 'Message', text: turn.text };
    steps += 1;
    return {
      kind: 'step',
      step: steps,
      text: textOf(turn.parts),
      reasoning: turn.parts.flatMap((part) => (part.type === 'reasoning' ? [part.text] : [])).join('\n'),
      calls: turn.calls.map(({ id, request, target = '', result }) => {
        return {
          id,
          tool: request.toolName,
          target,
          input: JSON.stringify(request.input, undefined, 2),
          result: result && withoutPictures(result),
          pictures: picturesOf(result),
        };
      }),
    };
  });
}

/** The page asks for the run again at every step, and pictures would be most of its weight. */
function withoutPictures({ images: _images, pictures: _pictures, ...rest }: ToolResult): CallView['result'] {
  return rest;
}

function setupOf(state: RunState): RunView['setup'] {
  const { spec, start } = state;
  const { name, description, scope, maxSteps, tools } = spec.agent;
  return {
    task: spec.task,
    agent: { name, description, scope },
    model: spec.model,
    tools: start?.tools ?? tools,
    steps: {
      used: state.steps,
      most: stepLimitOf(spec),
      isFixed: maxSteps !== undefined,
    },
    timeCeilingMs: spec.timeMs,
    commit: start?.commit ?? spec.source.commit,
    usage: tokensOf(state),
    system: start?.system,
  };
}
