import type { Rule } from '@muster/events';
import { namesTool } from './tool-names.ts';

const STRICTNESS = { allow: 0, ask: 1, deny: 2 };

export function strictest<Item extends Pick<Rule, 'effect'>>(items: (Item | undefined)[]): Item | undefined {
  const present = items.filter((item) => item !== undefined);
  return present.sort((left, right) => STRICTNESS[right.effect] - STRICTNESS[left.effect])[0];
}

/** The last rule of a layer that applies. A rule on `edit` covers `write`, and neither loosens the other. */
export function decidingRule(
  layer: Rule[],
  tool: string,
  applies: (rule: Rule) => boolean,
): Rule | undefined {
  const names = tool === 'write' ? ['write', 'edit'] : [tool];
  const matches = names.map((name) => layer.findLast((rule) => namesTool(rule.tool, name) && applies(rule)));
  return strictest(matches.filter((rule) => rule?.tool !== '*')) ?? matches[0];
}

export function isWhollyDenied(layer: Rule[], tool: string): boolean {
  const patterns = new Set(['*', ...layer.map((rule) => rule.pattern)]);
  return patterns.values().every((pattern) => {
    const rule = decidingRule(layer, tool, (candidate) => ['*', pattern].includes(candidate.pattern));
    return rule?.effect === 'deny';
  });
}

/** Rules from a pattern in any dialect: `git:*` is `git *`, `domain:example.com` is the host, `**` is `*`. */
export function rulesFor(tool: string, written: string, effect: Rule['effect']): Rule[] {
  const pattern = written.trim().replace(/^domain:/, '');
  if (/^(\.?\/)?\*+(\/\*+)?$/.test(pattern) && (tool !== 'bash' || pattern.startsWith('*'))) {
    return [{ tool, pattern: '*', effect }];
  }
  if (tool !== 'bash' || !pattern.endsWith(':*')) return [{ tool, pattern, effect }];

  const prefix = { tool, pattern: `${pattern.slice(0, -2).trim()} *`, effect };
  // `npm run deploy:*` may also mean the scripts whose names start with `deploy:`.
  return effect !== 'allow' && pattern.includes(' ') ? [prefix, { tool, pattern, effect }] : [prefix];
}
