/** Renders the text, or if that is too large, as much of its start as fits with the notice after it. */
export function fit(
  text: string,
  maxBytes: number,
  notice: string,
  render: (text: string) => string,
): string {
  // Rendering removes little, so a text many times too long is never worth rendering whole.
  let kept = startOf(text, maxBytes * 4);
  let rendered = render(kept);
  if (kept === text && Buffer.byteLength(rendered) <= maxBytes) return rendered;

  const room = maxBytes - Buffer.byteLength(`\n\n${notice}`);
  if (room < 0) return '';
  for (let share = 0.99; Buffer.byteLength(rendered) > room; share *= 0.9) {
    kept = startOf(kept, Math.floor((kept.length * share * room) / Buffer.byteLength(rendered)));
    rendered = kept === '' ? '' : render(kept);
  }
  return rendered === '' ? notice : `${rendered}\n\n${notice}`;
}

/** Ends at a line, or else at a word, when there is one near. */
function startOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length);
  const end = ['\n', ' '].map((gap) => start.lastIndexOf(gap)).find((at) => at > length * 0.9);
  return start.slice(0, end).replace(/\p{Surrogate}$/u, '');
}
