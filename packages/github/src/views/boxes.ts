const TICKED = /^\s*[-*] \[[xX]\] .*<!-- muster:box:([\w-]+) -->/gm;

/** The marker says what a box does; its visible words are never read. */
export function box(action: string, label: string): string {
  return `- [ ] ${label} <!-- muster:box:${action} -->`;
}

export function newlyTicked(before: string, after: string): string[] {
  return [...ticked(after).difference(ticked(before))];
}

function ticked(body: string): Set<string> {
  return new Set([...body.matchAll(TICKED)].map(([, action = '']) => action));
}
