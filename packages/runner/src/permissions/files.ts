import type { Rule, RuleLayers } from '@muster/events';
import { decidingRule, strictest } from '@muster/registry';
import { isCredentialFile } from './credentials.ts';
import { matchesPath, normalisePath } from './patterns.ts';
import { quote, type Verdict, verdictOf } from './verdict.ts';

const SEARCH_TOOLS = ['grep', 'glob'];
export const FILE_TOOLS = ['read', 'edit', 'write', ...SEARCH_TOOLS];

export function judgePath(layers: RuleLayers, tool: string, given: string): Verdict | undefined {
  const path = normalisePath(given);
  const verdicts = layers.map((layer) => verdictOf(ruleForPath(layer, tool, path), path, layer));
  if (!SEARCH_TOOLS.includes(tool)) return strictest([...verdicts, guardCredentials(layers, tool, path)]);

  // A wide search may start, because each of its results passes `mayRead`.
  const isWide = path === '.' || /[*?{]/.test(path);
  return strictest([...verdicts, isWide ? undefined : judgePath(layers, 'read', path)]);
}

/**
 * Whether a path may appear among a search's results. A person's approval of the search's own subjects
 * opens what the same rules hold back, and nothing else.
 */
export function mayRead(layers: RuleLayers, path: string, approved: string[] = []): boolean {
  // A search asks this of every file in the project.
  if (layers.every((layer) => layer.length === 0) && !isCredentialFile(normalisePath(path))) return true;
  const searches = SEARCH_TOOLS.map((tool) => judgeByNarrowRules(layers, tool, path));
  const { effect = 'allow' } = strictest([judgePath(layers, 'read', path), ...searches]) ?? {};
  if (effect !== 'ask' || approved.length === 0) return effect === 'allow';

  if (guardCredentials(layers, 'read', normalisePath(path)) && !approved.some(isCredentialFile)) return false;
  const answered = approved.flatMap((subject) => rulesThatAsk(layers, subject));
  return rulesThatAsk(layers, path).every((rule) => answered.includes(rule));
}

function rulesThatAsk(layers: RuleLayers, path: string): Rule[] {
  return layers
    .flatMap((layer) =>
      ['read', ...SEARCH_TOOLS].map((tool) => ruleForPath(layer, tool, normalisePath(path))),
    )
    .filter((rule) => rule !== undefined)
    .filter(({ effect }) => effect === 'ask');
}

/** Only the rules that single this path out, leaving aside what holds for the tool as a whole. */
export function judgeByNarrowRules(layers: RuleLayers, tool: string, given: string): Verdict | undefined {
  const path = normalisePath(given);
  const verdicts = layers.map((layer) => {
    const rule = ruleForPath(layer, tool, path);
    return rule?.pattern === '*' ? undefined : verdictOf(rule, path, layer);
  });
  return strictest(verdicts);
}

/** Only the settings, which are the first layer, can open a credential file. An agent's own rules cannot. */
export function guardCredentials(layers: RuleLayers, tool: string, path: string): Verdict | undefined {
  if (!isCredentialFile(path)) return undefined;
  if (judgeByNarrowRules(layers.slice(0, 1), tool, path)?.effect === 'allow') return undefined;
  return { effect: 'ask', reason: `${quote(path)} may hold credentials.` };
}

function ruleForPath(layer: Rule[], tool: string, path: string): Rule | undefined {
  return decidingRule(layer, tool, (rule) => matchesPath(rule, path));
}
