import type { Rule } from '@muster/events';
import { isKnownTool } from './tool-names.ts';

/**
 * A server's tools are not known until a run connects to it. So it is installed as `server/*`, and each name
 * that an agent gives under it counts as installed too.
 */
export function withServerTools(installed: string[], named: string[]): string[] {
  const servers = installed.filter((tool) => tool.endsWith('/*')).map((tool) => tool.slice(0, -2));
  const members = servers.flatMap((server) =>
    named
      .filter((name) => !isKnownTool(name) && [`${server}/`, `${server}_`].some((at) => name.startsWith(at)))
      .map((name) => `${server}/${name.slice(server.length + 1)}`),
  );
  return [...new Set([...installed, ...members])];
}

/** What a file takes away cannot be struck from `server/*`, so a rule has to keep it out. */
export function rulesWithinServers(granted: string[], takenAway: string[]): Rule[] {
  if (!granted.some((tool) => /[*?]/.test(tool))) return [];
  return takenAway
    .filter((tool) => !isKnownTool(tool))
    .map((tool) => ({ tool, pattern: '*', effect: 'deny' }));
}
