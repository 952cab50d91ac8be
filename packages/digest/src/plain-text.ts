/** Colours and cursor moves, links and titles, then control characters and byte-order marks. */
const CONTROL =
  // oxlint-disable-next-line no-control-regex
  /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][\dA-Z]|[=>78M])|[\0-\x08\v\f\x0e-\x1f\x7f\uFEFF]/g;
/** Actions gives seven decimal places, which tells its timestamps from a program's own. */
const ACTIONS_TIMESTAMP = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{7}Z ?/gm;

export function plainText(text: string): string {
  return text.replace(CONTROL, '').replaceAll('\r\n', '\n').replace(ACTIONS_TIMESTAMP, '');
}
