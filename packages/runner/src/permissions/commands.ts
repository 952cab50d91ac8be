import type { Rule, RuleLayers } from '@muster/events';
import { decidingRule, namesTool, strictest } from '@muster/registry';
import { mayNameCredentialFile } from './credentials.ts';
import { guardCredentials, judgeByNarrowRules, judgePath } from './files.ts';
import { matchesCommand } from './patterns.ts';
import type { ShellLine } from './shell-line.ts';
import { quote, type Verdict, verdictOf } from './verdict.ts';

/** A command line is as restricted as the most restricted thing that it does. */
export async function judgeCommandLine(layers: RuleLayers, source: string): Promise<Verdict | undefined> {
  const isRestricted = layers.flat().some(bearsOnCommands);
  if (!isRestricted && !mayNameCredentialFile(source)) return undefined;

  const { parseShellLine } = await import('./shell-line.ts');
  const line = parseShellLine(source);
  const projectWrites = line.written.filter((path) => !/^(\/|~|\.\.\/)/.test(path));
  return strictest([
    ...layers.flatMap((layer) => judgeSteps(layer, line)),
    ...projectWrites.map((path) => judgePath(layers, 'write', path)),
    ...pathsNamedIn(line).flatMap((path) => judgeNamedPath(layers, path, line)),
  ]);
}

function bearsOnCommands({ tool, effect }: Rule): boolean {
  return effect !== 'allow' && ['bash', 'read', 'edit', 'write'].some((name) => namesTool(tool, name));
}

function judgeSteps(layer: Rule[], line: ShellLine): (Verdict | undefined)[] {
  const ruleFor = (command: string): Rule | undefined =>
    decidingRule(layer, 'bash', (rule) => matchesCommand(rule, command));
  const fallback = decidingRule(layer, 'bash', ({ pattern }) => pattern === '*');
  const openings = line.unreadable.length > 0 ? [''] : line.openings;

  return [
    ...line.unreadable.map((text) => explainUnreadable(verdictOf(fallback, text, layer))),
    ...line.steps.map((step) => verdictOf(ruleFor(step), step, layer)),
    ...line.readings.map((reading) => {
      // A reading is a guess, so it counts only when a rule singles it out.
      const rule = ruleFor(reading);
      return rule === fallback ? undefined : verdictOf(rule, reading, layer);
    }),
    ...openings.map((opening) =>
      judgeOpening(layer.slice(layer.findLastIndex((rule) => rule === fallback) + 1), opening),
    ),
  ];
}

function explainUnreadable(verdict: Verdict | undefined): Verdict | undefined {
  return verdict && { ...verdict, reason: `The command could not be parsed. ${verdict.reason}` };
}

/** `git $ACTION` could turn out to be a denied `git push`. */
function judgeOpening(narrowRules: Rule[], opening: string): Verdict | undefined {
  const rule = narrowRules.find(({ tool, pattern, effect }) => {
    const [start = ''] = pattern.split(/[*?]/);
    const couldMatch =
      start.startsWith(opening) || (opening.startsWith(start) && start.length < pattern.length - 1);
    return effect !== 'allow' && namesTool(tool, 'bash') && couldMatch;
  });
  if (!rule) return undefined;
  return {
    effect: 'ask',
    reason: `Part of the command is known only when it runs, and could match ${quote(rule.pattern)}.`,
  };
}

/** A path may follow `--file=`, `HEAD:` or `@`. */
function pathsNamedIn({ operands, unreadable }: ShellLine): string[] {
  const words = [...operands, ...unreadable.flatMap((text) => text.split(/[\s"'<>|;&()]+/))];
  const paths = words.flatMap((word) =>
    /\s/.test(word) && !word.includes('/') ? [] : [word, ...word.split(/[=:@{},]/)],
  );
  return [...new Set(paths)].filter((path) => path !== '');
}

function judgeNamedPath(layers: RuleLayers, path: string, line: ShellLine): (Verdict | undefined)[] {
  const isAllowedByName = (layers[0] ?? []).some(
    (rule) =>
      rule.tool === 'bash' &&
      rule.effect === 'allow' &&
      rule.pattern.includes(path) &&
      line.steps.every((step) => !step.includes(path) || matchesCommand(rule, step)),
  );
  return [
    judgeByNarrowRules(layers, 'read', path),
    isAllowedByName ? undefined : guardCredentials(layers, 'read', path),
  ];
}
