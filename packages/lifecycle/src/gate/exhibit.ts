import type { AgentDefinition, Change } from '@muster/events';

const MAKERS = ['canvas_edit', 'image_generate', 'data_analyse'];
const CANVAS = /\.(svg|html?|png|jpe?g)$/i;
const FINDINGS = /\.(csv|tsv|jsonl?|xlsx|md|txt|pdf)$/i;

/** A design or an analysis is judged by looking at it. It mends no failure, so no proof is expected of it. */
export function isExhibit({ tools }: AgentDefinition, { files }: Change): boolean {
  return (
    tools.some((tool) => MAKERS.includes(tool)) &&
    files.every(({ path, status }) => CANVAS.test(path) || (status === 'added' && FINDINGS.test(path)))
  );
}
