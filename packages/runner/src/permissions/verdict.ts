import { type Rule, shorten } from '@muster/events';

export interface Verdict {
  effect: Rule['effect'];
  reason: string;
}

const MAX_QUOTED_LENGTH = 200;
const OUTCOMES = { allow: 'is allowed', ask: 'needs approval', deny: 'is denied' };

/** A denial by `*` names what the layer does allow, so that the model's next try can succeed. */
export function verdictOf(rule: Rule | undefined, subject: string, layer: Rule[]): Verdict | undefined {
  if (!rule) return undefined;
  const { tool, pattern, effect } = rule;
  const outcome = `${quote(subject)} ${OUTCOMES[effect]}`;
  const later = effect === 'deny' && pattern === '*' ? layer.slice(layer.indexOf(rule) + 1) : [];
  const allowed = later.filter((other) => other.tool === tool && other.effect === 'allow');
  if (allowed.length === 0)
    return { effect, reason: `${outcome} by the rule ${quote(`${tool}: ${pattern}`)}.` };
  return {
    effect,
    reason: `${outcome}: ${tool} is limited to ${allowed.map((other) => quote(other.pattern)).join(', ')}.`,
  };
}

export function quote(text: string): string {
  return `\`${shorten(text, MAX_QUOTED_LENGTH)}\``;
}
