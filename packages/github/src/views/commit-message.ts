import { basename } from 'node:path/posix';
import { testNameOf } from '@muster/digest';
import type { CommitField } from '@muster/engine';
import { describeProof, type RunState } from '@muster/events';
import { originOf } from '../origin.ts';
import { commitText } from '../text/index.ts';

const LONGEST_NAME = 54;
const LONGEST_SUMMARY = 600;
const LINE = /(.{1,72}|\S+)(?: |$)/g;

/** Marks a commit as Muster's, whatever its template and wherever it is rebased to. */
export const RUN_TRAILER = 'Muster-Run';

/** Fills in the repository's template. No field can close an issue, ping anyone or switch CI off. */
export function commitMessage(state: RunState, template: string): string {
  const { spec, result } = state;
  const [opening = ''] = (result?.reason === 'done' ? result.report : '')
    .split(/\n\s*\n/)
    .filter((paragraph) => /^(?!#+ |```)\S/.test(paragraph.trim()));
  const proof = result?.proof && describeProof(result.proof, (text) => text);
  const subject = commitText(subjectOf(state), 100);
  const fields: Record<CommitField, string> = {
    subject,
    lower_subject: subject.replace(/^./, (letter) => letter.toLowerCase()),
    summary: wrapped(commitText(opening, LONGEST_SUMMARY)),
    proof: proof?.text ? wrapped(commitText(`${proof.title}: ${proof.text}`, LONGEST_SUMMARY)) : '',
    agent: commitText(spec.agent.name, LONGEST_NAME),
    requester: spec.requestedBy,
    number: String(originOf(spec).thread.number),
  };
  const values = new Map(Object.entries(fields));
  return template
    .replaceAll(/\{(\w+)\}/g, (whole, name: string) => values.get(name) ?? whole)
    .replaceAll(/\n{3,}/g, '\n\n')
    .trim();
}

/** Names what was seen to go from red to green; failing that the issue; failing that the files. */
function subjectOf({ spec, result }: RunState): string {
  const { topic } = originOf(spec);
  const short = (text: string): string => commitText(text, LONGEST_NAME);
  const { status, before, check } = result?.proof ?? {};
  const isMended = status === 'proved';
  const test = isMended && before?.output.split('\n').map(testNameOf).find(Boolean);

  if (!topic.isPull && isMended) return `Fix "${short(topic.title)}"`;
  if (test) return `Fix the test "${short(test.replace(/\s*\([\d.]+ ?m?s\)$/, ''))}"`;
  const [first = '', ...others] = (result?.change?.files ?? []).map(({ path }) => path);
  const file = short(first.length > LONGEST_NAME ? basename(first) : first);
  const files = `${file}${others.length > 0 ? ` and ${others.length} more` : ''}`;
  if (isMended && check && /^.{1,30}$/.test(check.command)) return `Fix "${check.command}" in ${files}`;
  return `Update ${files}`;
}

function wrapped(line: string): string {
  return line.replaceAll(LINE, '$1\n').trim();
}
