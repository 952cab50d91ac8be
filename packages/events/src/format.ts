export function plural(count: number, noun: string, nouns: string = `${noun}s`): string {
  // The first use of a locale takes longer than a whole step.
  return `${count < 1000 ? count : count.toLocaleString('en')} ${count === 1 ? noun : nouns}`;
}

export function formatDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 60) return `${seconds} s`;
  const minutes = `${Math.floor(seconds / 60)} min`;
  return seconds % 60 === 0 ? minutes : `${minutes} ${seconds % 60} s`;
}

export function shortSha(commit: string): string {
  return commit.slice(0, 7);
}

/** Cuts the end off long text, and says so. */
export function clip(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, maxLength).toWellFormed()}\n[… ${plural(text.length - maxLength, 'more character')}]`;
}

/** Marks text as data for a model, in a way that the text cannot end early. */
export function untrusted(text: string): string {
  return `<untrusted>\n${text.replaceAll(/<(?=\s*\/?\s*untrusted)/gi, '&lt;')}\n</untrusted>`;
}

/** "a, b and c" */
export function listed(items: string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}

/** "a, b or c" */
export function anyOf(items: string[]): string {
  return new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(items);
}

export function backticked(text: string): string {
  return `\`${text}\``;
}

export function oneLine(text: string): string {
  return text.replaceAll(/\s+/g, ' ').trim();
}

/** At most `maxLength` characters, of which the last is an ellipsis if any were cut. */
export function shorten(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  return `${text.slice(0, Math.max(0, maxLength - 1)).replace(/\p{Surrogate}$/u, '')}…`;
}

/** Joins the parts that have something to say. */
export function paragraphs(...parts: (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}
