import { styleText } from 'node:util';
import { formatDollars } from '@muster/budget';
import type { Proposal } from '@muster/engine';
import { paragraphs, plural, type RunTree, totalOf } from '@muster/events';
import { describeNews, describeOrder, powersBeyondCaller, standingsOf } from '@muster/team-planner';
import { columns, dim, plain } from '../terminal.ts';

export const TEAM_COMMANDS =
  'accept, cancel, remove <role>, edit <role> <text>, limit <role> <dollars>, revise <note>';

export function cardView({ spec, revision }: Proposal): string {
  const { roster, number } = revision;
  const { specialists, command, overhead } = roster;
  const heads = columns(
    specialists.map(({ name, ceiling, model, agent, after, reuses }) => [
      reuses ? `${name} (${reuses})` : name,
      formatDollars(ceiling),
      model.model,
      agent.tools.join(', '),
      after.length > 0 ? `after ${after.join(', ')}` : '',
    ]),
  ).split('\n');
  const size = plural(specialists.length, 'specialist');
  return paragraphs(
    `${styleText('bold', 'Proposed team')} · ${size} · at most ${styleText('bold', formatDollars(totalOf(roster)))} ${dim(`· revision ${number}`)}`,
    plain(spec.task),
    specialists
      .map(({ responsibility }, index) => `  ${plain(heads[index] ?? '')}\n    ${dim(responsibility)}`)
      .join('\n'),
    plain(
      columns([
        ['Order', describeOrder(roster)],
        ['Done when', `${command} passes on the merged result`],
        ['Overhead', `${formatDollars(overhead)} for planning, merging and review`],
      ]),
    ),
    plain([...powersBeyondCaller(spec, roster), describeNews(revision) ?? ''].join('\n').trim()),
  );
}

export function retryHint(tree: RunTree): string {
  if (!tree.state.team?.acceptance) return '';
  const failed = standingsOf(tree).filter(({ status }) => status === 'failed');
  const alone = failed.length > 1 ? ', with --retry <role> for just one' : '';
  return `To go on: muster team --resume ${tree.state.id}${alone}`;
}
