import { styleText } from 'node:util';
import type { startGitHub } from '../github/index.ts';
import type { Script } from '../models/scripted-model.ts';

export interface Demo {
  script: Script;
  play(github: Awaited<ReturnType<typeof startGitHub>>): Promise<void>;
}

/** Long enough for a real model. */
export const PATIENCE = { timeoutMs: 10 * 60_000 };

export function narrate(text: string) {
  console.log(`\n${styleText(['bold', 'cyan'], `▶ ${text}`)}`);
}

/** A comment or a check, roughly as GitHub would draw it. */
export function show(title: string, markdown: string) {
  const text = markdown
    .replaceAll(/<details><summary>As JSON.*?<\/details>/gs, '▸ As JSON')
    .replaceAll(/<!--.*?-->|<\/?(?:sub|b|details)>|<\/summary>/g, '')
    .replaceAll('<summary>', '▾ ')
    .replaceAll(/<\/?code>/g, '`')
    .replaceAll(/\[([^\]]+)\]\(http[^)]+\)/g, (_, label: string) => styleText('underline', label))
    .replaceAll(/\*\*(.+?)\*\*/g, (_, words: string) => styleText('bold', words))
    .replaceAll(/&#(\d+);/g, (_, code: string) => String.fromCharCode(Number(code)))
    .replaceAll(/\n{3,}/g, '\n\n');
  console.log(`\n┌ ${styleText('bold', title)}\n${text.trim().replaceAll(/^/gm, '│ ')}\n└`);
}
