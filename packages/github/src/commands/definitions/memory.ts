import { hash } from 'node:crypto';
import { MusterError, paragraphs, plural, UNFINISHED } from '@muster/events';
import { type Memory, type Note, openMemory } from '@muster/lifecycle';
import { repositoryKey } from '../../origin.ts';
import { reply } from '../../publish/reply.ts';
import { inlineText, visibleText } from '../../text/index.ts';
import { fitted, listWithin } from '../../views/markup.ts';
import type { Definition } from '../definition.ts';
import { nothing, prose } from '../grammar/operands.ts';
import type { Request } from '../request.ts';
import { runAgent } from '../run.ts';

const GROOMER = 'memory-groomer';
const MOST_UNGROOMED = 100;
/** A proposal that was turned down is not made again for every note after it. */
const NOTES_BETWEEN_PROPOSALS = 20;

export const remember: Definition<'remember', { text: string }> = {
  word: 'remember',
  operands: prose('<text>'),
  help: 'keep a note for this repository’s agents',
  async handle(request, { text }) {
    // Agents are to be told only what the other maintainers can see was said.
    const words = visibleText(text).trim();
    if (words === '')
      throw new MusterError('That note has no visible words. Write `/muster remember <text>`.');
    const memory = memoryOf(request);
    const { id } = await memory.remember(words, request.sender);
    await answer(request, text, `Remembered as note ${id}. \`/muster forget ${id}\` removes it.`);

    const surplus = (await memory.notes()).length - MOST_UNGROOMED;
    if (surplus > 0 && surplus % NOTES_BETWEEN_PROPOSALS === 1) await groom(request);
  },
};

export const forget: Definition<'forget', { text: string }> = {
  word: 'forget',
  operands: prose('<number or words>'),
  help: 'remove the note that has that number, or those words',
  async handle(request, { text }) {
    const memory = memoryOf(request);
    const [, id] = /^(?:note\s*)?#?(\d+)\.?$/i.exec(text) ?? [];
    const words = text.replaceAll(/\s+/g, ' ').toLowerCase();
    const matches = (await memory.notes()).filter((note) =>
      id ? note.id === Number(id) : note.text.toLowerCase().includes(words),
    );
    const [only] = matches;
    if (!only) return answer(request, text, 'No note matches that. `/muster notes` lists them.');
    if (matches.length > 1)
      return answer(
        request,
        text,
        notesUnder('More than one note matches, so none was removed. Give its number.', matches),
      );
    await memory.revise([{ ids: [only.id] }], request.sender);
    await answer(request, text, notesUnder('Forgotten:', matches));
  },
};

export const showNotes: Definition<'notes'> = {
  word: 'notes',
  operands: nothing,
  help: 'list the notes',
  async handle(request) {
    const notes = await memoryOf(request).notes();
    const heading = `This repository has ${plural(notes.length, 'note')}. \`/muster remember <text>\` adds one.`;
    await request.say(notesUnder(heading, notes.toReversed()));
  },
};

async function groom(request: Request): Promise<void> {
  const { bot, thread, configuration } = request;
  const found = configuration.registry.find(GROOMER);
  const unfinished = await bot.engine.store.runs.list({
    repository: repositoryKey(thread.repo),
    agent: GROOMER,
    statuses: UNFINISHED,
  });
  if (!found || !('agent' in found) || unfinished.length > 0) return;
  await runAgent(request, { kind: 'run', agent: GROOMER, task: 'Tidy the notes.', options: { fresh: true } });
}

function memoryOf({ bot, thread }: Request): Memory {
  return openMemory(bot.engine.store, repositoryKey(thread.repo));
}

/** One comment may hold several of these commands, and each gets its answer. */
function answer({ bot, thread, key, sender }: Request, text: string, body: string): Promise<void> {
  return reply(bot, thread, `${key}/${hash('sha256', text)}`, `@${sender} ${body}`);
}

function notesUnder(heading: string, notes: Note[]): string {
  const lines = notes.map(({ id, text }) => `**${id}** ${inlineText(text, 500)}`);
  return fitted((room) => paragraphs(heading, listWithin(lines, room)));
}
