import { placementsOf } from '../../text/placements.ts';

/** An `@name` in prose, or a `/name` that starts a line of prose. */
export interface Name {
  sigil: '@' | '/';
  /** In lower case. */
  name: string;
  start: number;
  end: number;
  startsLine: boolean;
}

/** These scripts put no space between a name and the words around it. */
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]`;
const LETTER = String.raw`[[\p{L}\p{N}\p{M}]--${UNSPACED}]`;
export const WORD = String.raw`(?:${LETTER}+(?:(?:\\?[._\-]|__)${LETTER}+)*|${UNSPACED}+)`;

/** An address is matched only so that an `@` inside it is passed over. */
const ADDRESS = String.raw`(?::\/\/|\bwww\.)[^\s<>"\x60\|\)\]]*`;
const NAME = new RegExp(String.raw`${ADDRESS}|(?<sigil>@|\/)(?<word>${WORD})(?<bot>\[bot\])?`, 'giv');
/** The local part of an e-mail address, a path, or an escape. */
const NOT_BEFORE_MENTION = new RegExp(String.raw`(?:${LETTER}(?:_*|[+\-])|[\\\/@])$`, 'v');

/** Mail programs that do not quote with `>` start the earlier message like this. Each match ends inside a word. */
const EARLIER_MESSAGE =
  /^-{2,20} ?(?:Original|Forwarded)(?= message)|^\*{0,2}Fro(?=m:.*\r?\n\*{0,2}(?:Sent|Date):)|^On(?= .{0,200}\d.{0,200}\swrote:\s*\n[^\s>])/gim;

/** Finds names by their spelling, then renders the comment once to learn which of them stand in prose. */
export function findNames(body: string, isWanted: (name: Name) => boolean, app?: string): Name[] {
  const names = [...body.matchAll(NAME)].flatMap((match) => nameAt(body, match, app) ?? []).filter(isWanted);
  if (names.length === 0) return [];

  const mailStarts = [...body.matchAll(EARLIER_MESSAGE)].map((match) => match.index + match[0].length);
  const offsets = [...names.map(({ start }) => start + 1), ...mailStarts].sort(
    (first, second) => first - second,
  );
  const placements = placementsOf(body, offsets);
  const isProse = (offset: number): boolean => placements.get(offset)?.length === 0;

  const ownWordsEnd = mailStarts.find(isProse) ?? body.length;
  return names.filter(({ start }) => start < ownWordsEnd && isProse(start + 1));
}

function nameAt(body: string, match: RegExpExecArray, app?: string): Name | undefined {
  const { sigil, word, bot } = match.groups ?? {};
  if (word === undefined) return undefined;
  const name = word.replaceAll('\\', '').toLowerCase();
  const start = match.index;
  const end = start + match[0].length;
  const before = body.slice(Math.max(0, start - 40), start);
  const after = body.slice(end, end + 2);
  const startsLine = /[\r\n]\s*$/.test(start <= 40 ? `\n${before}` : before);

  if (bot !== undefined && name !== app) return undefined;
  if (sigil === '/') {
    const standsAlone = /^(?:$|\s|[:,.!?;][\s.!?]?$|[：，。])/.test(after);
    return startsLine && standsAlone ? { sigil, name, start, end, startsLine } : undefined;
  }
  if (NOT_BEFORE_MENTION.test(before) || /^[/@]/.test(after)) return undefined;
  return { sigil: '@', name, start, end, startsLine };
}
