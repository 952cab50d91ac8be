import { paragraphs, type RunState } from '@muster/events';
import { evidenceOf } from './evidence.ts';
import { code, dotted, fitted, nameOf } from './markup.ts';
import { reportOf } from './report.ts';
import { badge } from './result.ts';
import type { Scene } from './scene.ts';

export function pullRequestBody(state: RunState, scene: Scene): string {
  return fitted((room) =>
    paragraphs(
      `${nameOf(state)} made this change for #${scene.origin.thread.number}, and @${state.decision?.by} applied it.`,
      reportOf(state, scene, room),
      evidenceOf(state, room / 4),
      `<sub>${dotted(badge(state), `run ${code(state.id)}`)}</sub>`,
    ),
  );
}
