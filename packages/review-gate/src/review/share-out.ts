/** Cuts texts to a total size. Short ones stay whole, and the long ones share what is left equally. */
export function shareOut(texts: string[], maxBytes: number): string[] {
  const sizes = texts.map((text) => Buffer.byteLength(text)).sort((first, second) => first - second);
  let left = maxBytes;
  for (const [index, size] of sizes.entries()) {
    const share = Math.floor(left / (sizes.length - index));
    if (size > share) return texts.map((text) => cut(text, share));
    left -= size;
  }
  return texts;
}

function cut(text: string, maxBytes: number): string {
  const bytes = Buffer.from(text);
  if (bytes.length <= maxBytes) return text;
  const notice = `\n[cut: the whole is ${bytes.length} bytes]\n`;
  if (maxBytes < notice.length) return '';
  // As a stream, the decoder holds back a character that the cut splits.
  return new TextDecoder().decode(bytes.subarray(0, maxBytes - notice.length), { stream: true }) + notice;
}
