// Files are handled as Latin-1 strings, one character a byte, so that bytes of any encoding come back as they were.

export interface Occurrence {
  /** Byte offsets. */
  start: number;
  end: number;
  line: number;
}

/**
 * Up to `limit` places where `old` stands, overlapping ones included.
 * `read` hides line endings, so a line feed also matches CRLF, unless `old` spells its endings out.
 */
export function findOccurrences(content: Buffer, old: string, limit: number): Occurrence[] {
  const raw = content.toString('latin1');
  const text = old.includes('\r') ? raw : raw.replaceAll('\r\n', '\n');
  const wanted = Buffer.from(old).toString('latin1');
  const occurrences: Occurrence[] = [];
  for (
    let at = text.indexOf(wanted);
    at !== -1 && occurrences.length < limit;
    at = text.indexOf(wanted, at + 1)
  ) {
    const offsetOf = (index: number): number =>
      text.length === raw.length ? index : offsetWithCrlf(raw, index);
    const line = text.slice(0, at).split('\n').length;
    occurrences.push({ start: offsetOf(at), end: offsetOf(at + wanted.length), line });
  }
  return occurrences;
}

/** Only the bytes of the occurrence change. */
export function replaceOccurrence(
  content: Buffer,
  occurrence: Occurrence,
  old: string,
  replacement: string,
): Buffer {
  const text = old.includes('\r') ? replacement : withEndingsOf(content, occurrence, replacement);
  return Buffer.concat([
    content.subarray(0, occurrence.start),
    Buffer.from(text),
    content.subarray(occurrence.end),
  ]);
}

/** A line that the replacement repeats keeps its ending, and a new line takes the one in use at that place. */
function withEndingsOf(content: Buffer, { start, end }: Occurrence, replacement: string): string {
  const replaced = content.toString('utf8', start, end).split(/(?<=\n)/);
  const originals = Map.groupBy(replaced, (line) => line.replace('\r\n', '\n'));
  const lastEnding = endingNear(content, end - 1);
  const endingAt = (index: number): string => replaced[index]?.match(/\r?\n$/)?.[0] ?? lastEnding;
  return replacement
    .split(/(?<=\n)/)
    .map((line, index) => originals.get(line)?.shift() ?? line.replace(/(?<!\r)\n/, endingAt(index)))
    .join('');
}

function offsetWithCrlf(raw: string, index: number): number {
  let offset = index;
  for (let at = raw.indexOf('\r\n'); at !== -1 && at < offset; at = raw.indexOf('\r\n', at + 2)) offset += 1;
  return offset;
}

function endingNear(content: Buffer, offset: number): string {
  const following = content.indexOf('\n', offset);
  const lineFeed = following === -1 ? content.lastIndexOf('\n') : following;
  return content[lineFeed - 1] === 0x0d ? '\r\n' : '\n';
}
