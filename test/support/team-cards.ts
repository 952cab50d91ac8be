export const PEOPLE = ['maintainer', 'admin', 'outsider'];

const onLine = (role: string, change: (line: string) => string) => (body: string) =>
  body.replace(new RegExp(String.raw`^- \[.\] \*\*${role}\*\*.*`, 'm'), change);

/** What people do to a team's card, well or badly. */
export const EDITS: ((body: string, role: string) => string)[] = [
  (body, role) => onLine(role, (line) => line.replace('[x]', '[ ]'))(body),
  (body, role) => onLine(role, (line) => line.replace('[ ]', '[x]'))(body),
  (body, role) => onLine(role, (line) => line.replace(/\$[\d.]+/, () => '$0.30'))(body),
  (body, role) => onLine(role, (line) => line.replace(/\$[\d.]+/, () => '$1.90'))(body),
  (body, role) => onLine(role, (line) => `${line} Quickly.`)(body),
  (body) => body.replace(/at most \*\*.*?\*\*/, () => 'at most **$0.10**'),
  (body) => body.replace('[ ] **Accept**', '[x] **Accept**'),
];

export const approvalIn = (body: string) => body.includes('[x] **Accept**');

/** The team that a person would read from a card. It shares no code with Muster's own reading. */
export function shownBy(body: string) {
  const micros = (dollars = '') => Math.round(Number(dollars) * 1e6);
  const lines = [...body.matchAll(/^- \[x\] \*\*([a-z]+)\*\*.*?\$([\d.]+).*? — (.*)/gm)];
  return {
    roles: lines.map(([, name, dollars, responsibility]) => ({
      name,
      ceiling: micros(dollars),
      responsibility,
    })),
    total: micros(/at most \*\*\$([\d.]+)/.exec(body)?.[1]),
  };
}
