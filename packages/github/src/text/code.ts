export function fenced(code: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBackticks(code) + 1));
  const label = /^[\w+#.-]{1,20}$/.test(language) ? language : '';
  return `${fence}${label}\n${code.replace(/\n$/, '')}\n${fence}`;
}

export function codeSpan(code: string): string {
  const ticks = '`'.repeat(longestBackticks(code) + 1);
  const padding = /^[` ]|[` ]$/.test(code) ? ' ' : '';
  return ticks + padding + code + padding + ticks;
}

function longestBackticks(code: string): number {
  return (code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
