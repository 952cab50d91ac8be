import { expect, it } from 'vitest';
import { agentIn, load, withHeader } from '../registry.fixture.ts';

const SPECIALISED = 'browser_read canvas_read canvas_edit image_generate data_analyse';
const ALL_NAMED = `tools: ${SPECIALISED.replaceAll(' ', ', ')}`;
const tools = `read bash edit write web_fetch ${SPECIALISED}`.split(' ');

it.each([
  ['tools: "*"', 'read bash edit write web_fetch'],
  ['tools: [web, "canvas_*"]', 'web_fetch'],
  ['tools: [data_analyze]', 'data_analyse'],
  [ALL_NAMED, SPECIALISED],
  [`${ALL_NAMED}\nwrite: false`, 'browser_read canvas_read'],
  [`${ALL_NAMED}\ndisallowedTools: Edit, WebFetch`, 'canvas_read data_analyse'],
  ['tools: { bash: false, data_analyse: true }', 'read edit write'],
  ['tools: { "*": false, canvas_edit: true }', 'canvas_edit'],
])('grants a specialised tool only by name, and never past a withheld one: %j', (header, granted) => {
  expect(agentIn(load(withHeader(header), { tools })).tools.join(' ')).toBe(granted);
});
