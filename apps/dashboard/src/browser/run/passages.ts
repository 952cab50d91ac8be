import type { RunView, TurnView } from '../../api.ts';

/** One part of a transcript. The page and its Markdown are both made from these, so they cannot differ. */
export interface Passage {
  title: string;
  blocks: { label?: string; language: 'markdown' | 'text' | 'json' | 'diff'; text: string }[];
}

export function passagesOf({ setup, turns, report }: RunView): Passage[] {
  const passages: Passage[] = [
    { title: 'System prompt', blocks: [{ language: 'text', text: setup.system ?? '' }] },
    ...turns.map(passageOf),
    { title: 'Report', blocks: [{ language: 'markdown', text: report ?? '' }] },
  ];
  return passages
    .map(({ title, blocks }) => ({ title, blocks: blocks.filter(({ text }) => text !== '') }))
    .filter(({ blocks }) => blocks.length > 0);
}

/** Every text is fenced, so that none of it comes alive wherever this is pasted. */
export function markdownOf(run: RunView): string {
  const sections = passagesOf(run).flatMap(({ title, blocks }) => [
    `## ${title}`,
    ...blocks.flatMap(({ label, language, text }) => [
      ...(label ? [`**${label}**`] : []),
      fenced(text, language),
    ]),
  ]);
  return `${[`# Run ${run.line.id}: ${run.line.agent} on ${run.line.model}`, ...sections].join('\n\n')}\n`;
}

function passageOf(turn: TurnView): Passage {
  if (turn.kind === 'message') return { title: turn.label, blocks: [{ language: 'text', text: turn.text }] };
  const calls = turn.calls.flatMap(({ tool, input, result }): Passage['blocks'] => [
    { label: `Call to ${tool.replaceAll(/[^\w.-]/g, '?')}`, language: 'json', text: input },
    {
      label: result?.status === 'done' ? 'Result' : `Result (${result?.status})`,
      language: 'text',
      text: result?.output ?? '',
    },
    { label: 'Diff', language: 'diff', text: result?.diff ?? '' },
  ]);
  return {
    title: `Step ${turn.step}`,
    blocks: [
      { label: 'Thinking', language: 'markdown', text: turn.reasoning },
      { language: 'markdown', text: turn.text },
      ...calls,
    ],
  };
}

function fenced(text: string, language: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}
