import { type Configuration, problemsIn } from '@muster/engine';
import { describeEnding, paragraphs, type RunTree } from '@muster/events';
import { inlineText, safeMarkdown } from '../text/index.ts';
import { problemLine } from './configuration-check.ts';
import { code, fitted, listWithin, table } from './markup.ts';
import { costLine, currentActivity } from './progress.ts';

export function problemReply(login: string, problem: string): string {
  return `@${login} ${safeMarkdown(problem, { maxBytes: 8000 })}`;
}

export function agentsReply(configuration: Configuration): string {
  const agents = configuration.registry.agents.filter((agent) => agent.callableByPeople);
  const problems = problemsIn(configuration).map(problemLine);
  return fitted((room) => {
    const shown = agents.slice(0, Math.ceil(room / 200));
    const rows = shown.map(({ name, description, tools, scope }) => [
      code(`/${name}`),
      inlineText(description, 140),
      inlineText(tools.join(', ') || 'none', 80),
      scope,
    ]);
    return paragraphs(
      table(['Agent', 'What it does', 'Tools', 'From'], rows),
      agents.length > shown.length &&
        `And ${agents.length - shown.length} more, which \`muster agents\` lists.`,
      problems.length > 0 && `**Problems**\n${listWithin(problems, room / 4)}`,
      '<sub>Add your own as Markdown files in `.github/agents`. `/muster help` lists the commands.</sub>',
    );
  });
}

export function statusReply(trees: RunTree[]): string {
  if (trees.length === 0) return 'No agent has run here. `/agents` lists them.';
  const rows = trees.map((tree) => {
    const { state } = tree;
    return [
      code(state.id),
      code(state.spec.agent.name),
      state.result ? describeEnding(state) : currentActivity(state),
      costLine(tree),
    ];
  });
  return table(['Run', 'Agent', 'State', 'Cost'], rows);
}
