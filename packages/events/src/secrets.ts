const REDACTED = '[redacted]';

/** A shorter known value, such as `test`, would match ordinary words. */
const SHORTEST_KNOWN = 8;

/** Each starts with a fixed prefix and ends in one open run, so a search never backtracks far. */
const TOKEN_SHAPES = [
  // Installation tokens may be long and hold dots; a full stop after one is not part of it.
  /ghs_[\w-]{16,}(?:\.[\w-]+)*/,
  /ghs_\d{1,15}_[\w-]+(?:\.[\w-]+)+/,
  /gh[pour]_[A-Za-z0-9]{30,}/,
  /github_pat_\w{40,}/,
  /gl(?:pat|rt|dt|ptt)-[\w-]{20,}/,
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}/,
  /sk-[A-Za-z0-9]{32,}/,
  /(?:gsk_|xai-|pplx-|hf_|npm_|r8_|dop_v1_|whsec_)[A-Za-z0-9]{32,}/,
  /AIza[\w-]{35,}/,
  /(?:ya29\.|GOCSPX-)[\w-]{24,}/,
  /(?:AKIA|ASIA)[A-Z2-7]{16}\b/,
  /(?:xox[abeprs]|xapp)-\d[A-Za-z0-9-]{18,}/,
  /hooks\.slack\.com\/services\/T\w+\/B\w+\/\w{20,}/,
  /[sr]k_live_[A-Za-z0-9]{20,}/,
  /pypi-AgE[\w-]{40,}/,
  /SG\.[\w-]{22}\.[\w-]{43,}/,
  /AGE-SECRET-KEY-1[A-Z0-9]{50,}/,
  /(?<!-)eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,}/,
];

/** A token starts a word, or follows an escape such as `\n`, `%3A` or a terminal colour. */
const TOKEN = new RegExp(
  String.raw`(?<=^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2}|\[[\d;]{0,12}m)(?<!_(?=eyJ))(?:${TOKEN_SHAPES.map((shape) => shape.source).join('|')})`,
  'g',
);

/** Documentation's stand-ins, and names in snake or kebab case that happen to share a prefix. */
const NOT_A_TOKEN = /x{8}|X{8}|EXAMPLE$|^(?:[a-z]{1,15}[_-]){2,}[a-z]{1,15}$/;

const KEY_HEADER = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g;
/** What may stand between two lines of a key: a line break, its escape, quotes, or a diff's or log's margin. */
const KEY_LINE =
  /(?:\\[nr]|[\s"'`,+>#|-]|\d{1,6}[\t:]|\d{4}-[\d:.T-]{10,25}Z){0,80}(?:(END [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----)|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,80}|([A-Za-z0-9+/=]{16,})|[A-Za-z0-9+/=]{1,15}(?=(?:\\[nr]|[\s"'`,+>#|]){1,80}(?:-----|=)))/y;

const URL_PASSWORD = /(:\/\/[^\s:/?#"'`]{0,100}:)([^\s/?#"'`,]{1,256})(?=@[\w[])/g;
const NOT_A_PASSWORD =
  /^(?:[$%{<[(*]|x+$|\.{3}$|(?:my|your)?[_-]?(?:pass(?:w(?:or)?d)?|pwd|secret|token)$|(?:postgres|root|guest|admin|test|user|example|changeme)$)/i;

type Span = [start: number, end: number];

/** The spellings of this process's own secrets. Held here, so that no caller can escape or cut a text without them. */
const guarded = new Set<string>();

/** From now on these are redacted from any text, as well-known kinds of secret are. */
export function guardSecrets(values: string[]): void {
  for (const spelling of values.flatMap(spellingsOf)) guarded.add(spelling);
}

/** Replaces well-known kinds of secret, guarded ones and the `known` values with `[redacted]`. */
export function redactSecrets(text: string, known: string[] = []): string {
  const spellings = spellingsWith(known);
  const spans = [...secretSpans(text, spellings), ...cutSpans(text, spellings)];
  let redacted = '';
  let copied = 0;
  for (const [start, end] of spans.sort(([first], [second]) => first - second)) {
    if (start >= copied) redacted += text.slice(copied, start) + REDACTED;
    copied = Math.max(copied, end);
  }
  return redacted + text.slice(copied);
}

export function findsSecret(text: string, known: string[] = []): boolean {
  return !secretSpans(text, spellingsWith(known)).next().done;
}

function spellingsWith(known: string[]): Set<string> {
  return known.length > 0 ? new Set([...guarded, ...known.flatMap(spellingsOf)]) : guarded;
}

function* placesOf(text: string, value: string): Generator<number> {
  for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) yield at;
}

/** What is left of a secret in text that was cut earlier, such as a log's digest or a command's output. */
function* cutSpans(text: string, spellings: Set<string>): Generator<Span> {
  if (!text.includes('…')) return;
  for (const value of spellings) {
    for (const start of placesOf(text, value.slice(0, SHORTEST_KNOWN))) {
      let end = start;
      while (end - start < value.length && text[end] === value[end - start]) end += 1;
      if (/^\s?\[?…/.test(text.slice(end, end + 3))) yield [start, end];
    }
    for (const at of placesOf(text, value.slice(-SHORTEST_KNOWN))) {
      const end = at + SHORTEST_KNOWN;
      let start = at;
      while (start > 0 && text[start - 1] === value[value.length - (end - start) - 1]) start -= 1;
      if (/…\]?\s?$/.test(text.slice(Math.max(0, start - 3), start))) yield [start, end];
    }
  }
}

function* secretSpans(text: string, spellings: Set<string>): Generator<Span> {
  for (const value of spellings) for (const at of placesOf(text, value)) yield [at, at + value.length];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (!NOT_A_TOKEN.test(token)) yield [index, index + token.length];
  }
  for (const { 1: before = '', 2: password = '', index } of text.matchAll(URL_PASSWORD)) {
    const start = index + before.length;
    if (!NOT_A_PASSWORD.test(password)) yield [start, start + password.length];
  }
  yield* privateKeys(text);
}

function spellingsOf(value: string): string[] {
  const secret = value.trim().toWellFormed();
  if (secret.length < SHORTEST_KNOWN) return [];
  const inJson = JSON.stringify(secret).slice(1, -1);
  return [
    secret,
    inJson,
    encodeURIComponent(secret),
    Buffer.from(secret).toString('base64').replace(/=+$/, ''),
  ];
}

/** A header alone is code that handles keys. A key that was cut short is still a key. */
function* privateKeys(text: string): Generator<Span> {
  let end = 0;
  for (const { 0: header, index } of text.matchAll(KEY_HEADER)) {
    if (index < end) continue;
    let holdsKey = false;
    end = KEY_LINE.lastIndex = index + header.length;
    for (let line = KEY_LINE.exec(text); line; line = KEY_LINE.exec(text)) {
      const [, footer, material] = line;
      end = KEY_LINE.lastIndex;
      holdsKey ||= material !== undefined;
      if (footer) break;
    }
    if (holdsKey) yield [index, end];
  }
}
