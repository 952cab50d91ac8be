import { formatDollars } from '@muster/budget';
import {
  latestRevision,
  openRevision,
  paragraphs,
  plural,
  type Revision,
  type Roster,
  type RunSpec,
  type RunState,
  type RunTree,
  type Specialist,
  totalCost,
  totalOf,
} from '@muster/events';
import { describeNews, describeOrder, powersBeyondCaller } from '@muster/team-planner';
import { inlineCode, inlineText } from '../text/index.ts';
import { box } from '../views/boxes.ts';
import { bullets, code, dotted, folded, quotedBlock } from '../views/markup.ts';

const OBJECTIVE_IN_VIEW = 300;
/** What is to be accepted is never cut. */
const WHOLE = Infinity;

export const REVISE_LABEL = '**Revise** with this note:';
export const NOTE_PLACEHOLDER = '_edit the card and write it here_';

const HOW_TO_CHANGE = `| To | On the card | Or type |
| --- | --- | --- |
| accept | react 👍, or tick **Accept** | \`/muster accept\` |
| remove a specialist | untick it | \`/muster remove <role>\` |
| reword a responsibility | edit the words after the dash | \`/muster edit <role> <text>\` |
| lower a limit | edit the amount | \`/muster limit <role> <dollars>\` |
| have it planned again | write a note beside **Revise** | \`/muster revise <note>\` |
| cancel | react 👎, or tick **Cancel** | \`/muster cancel\` |

Any change voids earlier reactions. A card that is left alone expires after 7 days.`;

/** Nothing, until there is a proposal. */
export function teamCard(tree: RunTree, receipt: string | undefined): string | undefined {
  const { state } = tree;
  const revision = latestRevision(state);
  if (!revision) return undefined;
  return openRevision(state) ? openCard(state.spec, revision) : closedCard(tree, revision, receipt);
}

/** The same revision always gives the same text, which is what lets an edit be read as a difference from it. */
export function openCard(spec: RunSpec, revision: Revision): string {
  const { number, roster } = revision;
  const news = describeNews(revision);
  const beyond = powersBeyondCaller(spec, roster).map((text) => inlineText(text, WHOLE));
  return paragraphs(
    heading('Proposed team', spec, revision),
    objective(spec),
    roster.specialists.map((specialist) => `- [x] ${roleLine(specialist)}`).join('\n'),
    facts(roster),
    beyond.length > 0 && quotedBlock(`[!WARNING]\n${beyond.join(' ')}`),
    news
      ? quotedBlock(
          `[!NOTE]\n${prose(news, 1500)}\nEarlier reactions no longer count. **React again** with 👍 to run this team or 👎 to cancel, taking your old one off first.`,
        )
      : 'React 👍 to run it or 👎 to cancel. Untick a specialist to drop it. Edit a line to reword it or lower its limit.',
    [
      box('accept', `**Accept** and spend at most ${formatDollars(totalOf(roster))}`),
      box('revise', `${REVISE_LABEL} ${NOTE_PLACEHOLDER}`),
      box('cancel', '**Cancel**'),
    ].join('\n'),
    folded('How to change the team', HOW_TO_CHANGE),
    footer(spec, revision),
    `<!-- muster:revision:${number} -->`,
  );
}

/** A role's line, in the parts that come before and after its limit, and its responsibility. */
export function roleParts(specialist: Specialist): { head: string; joint: string; responsibility: string } {
  const { name, reuses, route, agent, after } = specialist;
  const who = `**${name}**${reuses ? ` (${code(reuses)})` : ''}`;
  return {
    head: `${dotted(who, code(route), inlineText(agent.tools.join(', ') || 'no tools', WHOLE))} · `,
    joint: `${after.length > 0 ? ` · after ${after.join(', ')}` : ''} — `,
    responsibility: prose(specialist.responsibility),
  };
}

function roleLine(specialist: Specialist): string {
  const { head, joint, responsibility } = roleParts(specialist);
  return `${head}${formatDollars(specialist.ceiling)}${joint}${responsibility}`;
}

/** Has no boxes, and stays as the record of what was decided. */
function closedCard(tree: RunTree, revision: Revision, receipt: string | undefined): string {
  const { spec, team } = tree.state;
  const cost = `Planning cost ${formatDollars(totalCost(tree))}${receipt ? ` ([receipt](${receipt}))` : ''}.`;
  const wasDropped = tree.state.result && !team?.acceptance;
  return paragraphs(
    heading(team?.acceptance ? 'Accepted team' : 'Proposed team', spec, revision),
    objective(spec),
    bullets(revision.roster.specialists.map(roleLine)),
    facts(revision.roster),
    `${outcome(tree.state)}${wasDropped ? ` No specialist ran. ${cost}` : ''}`,
    footer(spec, revision),
  );
}

function outcome({ team, stoppedBy, result }: RunState): string {
  if (team?.acceptance)
    return `✅ **Accepted** by ${code(team.acceptance.by)}. Its progress is in a comment below.`;
  if (team?.isExpired) return '⌛ **Expired** after 7 days with no answer.';
  if (stoppedBy) return `🚫 **Cancelled** by ${code(stoppedBy)}.`;
  if (result) return `❌ **Withdrawn.** ${prose(result.detail ?? '', 1500)}`;
  const { by = '', note = '' } = team?.notes.at(-1) ?? {};
  return `⏳ **Being revised** for ${code(by)}: ${prose(note, 500)}`;
}

function heading(title: string, { requestedBy }: RunSpec, { roster }: Revision): string {
  const size = plural(roster.specialists.length, 'specialist');
  return dotted(`**${title}**`, size, `at most **${formatDollars(totalOf(roster))}**`, `for @${requestedBy}`);
}

export function objective({ task }: RunSpec): string {
  const opening = quotedBlock(prose(task, OBJECTIVE_IN_VIEW));
  return paragraphs(
    opening,
    task.length > OBJECTIVE_IN_VIEW && folded('The whole objective', quotedBlock(prose(task))),
  );
}

function facts(roster: Roster): string {
  const { specialists, command, overhead } = roster;
  return [
    specialists.length > 1 && `**Order:** ${describeOrder(roster)}`,
    `**Done when:** ${inlineCode(command, WHOLE)} passes on the merged result`,
    `**Ceiling:** ${formatDollars(totalOf(roster) - overhead)} for specialists + ${formatDollars(overhead)} for planning, merging and review`,
  ]
    .filter(Boolean)
    .join('\n');
}

function footer({ id, proposedBy }: RunSpec, { number, roster }: Revision): string {
  const routes = roster.specialists
    .filter(({ route, model }) => route !== model.model)
    .map(({ route, model }) => `${code(route)} is ${code(model.model)}`);
  const proposer = proposedBy && `proposed by ${code(proposedBy.name)}, whose rules it keeps`;
  return `<sub>${dotted(`revision ${number}`, ...new Set(routes), proposer, `run ${code(id)}`)}</sub>`;
}

/** Plain text with its code spans. Any other Markdown could hide words from the person who accepts them. */
function prose(text: string, maxLength: number = WHOLE): string {
  return inlineText(text, maxLength).replaceAll(/&#96;(.+?)&#96;/g, '<code>$1</code>');
}

/** The reverse, for a line that someone has edited. */
export function fromProse(markdown: string): string {
  const named: Record<string, string> = { amp: '&', lt: '<', gt: '>' };
  return markdown
    .replaceAll(/<\/?code>/g, '`')
    .replaceAll(
      /&(?:#(\d{1,3})|(amp|lt|gt));/g,
      (_, digits: string, name: string) => named[name] ?? String.fromCharCode(Number(digits)),
    );
}
