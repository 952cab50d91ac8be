import { redactSecrets } from '@muster/events';

/** Has no width, and splits a word for anything that matches on it. */
export const JOINER = '\u2060';

/** Controls and characters with no glyph. Emoji and several scripts need a single joiner or selector. */
const INVISIBLE = /[[\p{Cc}\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB]--[\t\n]]+/gv;
const SHAPING = /^(?:\uFE0F?\u200D|\u200C|\uFE0F)$/;
const TERMINAL_CODE = /\p{Cc}\[[\d;?]*[A-Za-z]/gu;

const MENTION = /(?<![A-Za-z0-9])@(?=[\p{L}\p{N}])/gu;
const SLASH_COMMAND = /^(\s*)(?=\/[\p{L}\p{N}][\p{L}\p{N}_.-]*(?![\p{L}\p{N}_./-]))/u;
const CLOSING_KEYWORD =
  /(?<![a-z])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=[\s:]{0,20}(?:(?:[\w.-]{1,39}\/[\w.-]{1,100})?#\d|gh-\d|https?:\/\/\S{1,200}\/(?:issues|pull)\/\d))/gi;

export function withoutInvisibles(text: string): string {
  return text
    .toWellFormed()
    .replace(/\r\n?/g, '\n')
    .replace(INVISIBLE, (run, at: number, whole: string) => {
      const shapesText = SHAPING.test(run) && whole.charCodeAt(at - 1) > 0x7f;
      return shapesText ? run : '';
    });
}

/** What is done to all text, code included. Our markers go even from code, since the raw comment is read back. */
export function cleaned(text: string): string {
  const plain = withoutInvisibles(
    text.replace(TERMINAL_CODE, (code) => (code.startsWith('\u001B') ? '' : code)),
  );
  const unmarked = plain.replace(/<!--\s*muster:[^<>]*-->/gi, '');
  return redactSecrets(unmarked).replace(/<!--(?=\s*muster:)/gi, `<!${JOINER}--`);
}

/** Prose that reads the same, but notifies nobody, commands no bot and closes no issue. */
export function inert(prose: string, following = ''): string {
  return (prose + following)
    .replace(CLOSING_KEYWORD, (word, at: number) => (at < prose.length ? splitWord(word) : word))
    .slice(0, -following.length || undefined)
    .replace(MENTION, `@${JOINER}`)
    .replace(SLASH_COMMAND, `$1${JOINER}`);
}

function splitWord(word: string): string {
  return word.slice(0, 1) + JOINER + word.slice(1);
}
