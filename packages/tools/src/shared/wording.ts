/** Unlike `plural`, it puts no comma in a number, since a model may copy one into an argument. */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** Puts each part that has something to say on its own line. */
export function joinLines(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n');
}
