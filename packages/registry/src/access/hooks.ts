import type { Rule } from '@muster/events';
import { z } from 'zod';
import { foldName } from '../spelling.ts';
import { isKnownTool, toolsNamed } from './tool-names.ts';

const GUARDING_EVENT = /^(pretool|beforetool|permissionrequest)/;

const eventsSchema = z.record(z.string(), z.unknown());
const guardsSchema = z.array(z.object({ matcher: z.string().min(1) }));

/** Hooks are never run, so a person decides each call that one could have blocked. */
export function rulesForHooks(hooks: unknown): Rule[] {
  const events = eventsSchema.safeParse(hooks).data;
  const guards = Object.entries(events ?? {}).filter(([event]) => GUARDING_EVENT.test(foldName(event)));
  const tools = events ? guards.flatMap(([, list]) => guardedTools(list)) : ['*'];
  return [...new Set(tools)].map((tool) => ({ tool, pattern: '*', effect: 'ask' }));
}

/** A matcher is a regular expression. Any that is more than a list of tools is taken to guard them all. */
function guardedTools(list: unknown): string[] {
  const guards = guardsSchema.safeParse(list).data;
  if (!guards) return ['*'];
  const names = guards.flatMap(({ matcher }) => matcher.replace(/^\^?\(?|\)?\$?$/g, '').split(/[|,]/));
  return names.flatMap((name) => {
    if (/^mcp__[\w-]*(\.\*)?$/.test(name)) return toolsNamed(name.replace('.*', '*'));
    if (foldName(name) === 'notebookedit') return ['edit'];
    return isKnownTool(name) ? toolsNamed(name) : ['*'];
  });
}
