import { posix } from 'node:path';
import type { Rule } from '@muster/events';
import { matchesWildcard } from '@muster/registry';
import picomatch from 'picomatch';

const pathMatchers = new WeakMap<Rule, picomatch.Matcher>();

export function normalisePath(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, '');
}

export function matchesPath(rule: Rule, path: string): boolean {
  if (rule.pattern === '*') return true;
  return pathMatchers.getOrInsertComputed(rule, compilePathPattern)(path);
}

/** `git *` also matches a bare `git`. */
export function matchesCommand({ pattern }: Rule, command: string): boolean {
  const unquoted = pattern.replace(/\s+/g, ' ').replace(/["']/g, '');
  return (
    matchesWildcard(unquoted, command) ||
    (unquoted.endsWith(' *') && matchesWildcard(unquoted.slice(0, -2), command))
  );
}

/** For agents, hosts and the like. An address is also matched by its host. */
export function matchesName({ pattern }: Rule, subject: string): boolean {
  const host = URL.parse(subject)?.hostname.replace(/\.$/, '');
  const names = host ? [subject, host] : [subject];
  return names.some((name) => matchesWildcard(pattern.toLowerCase(), name.toLowerCase()));
}

/** Products disagree on what a path pattern covers, so a restriction takes the widest reading and an allowance the usual one. */
function compilePathPattern({ pattern, effect }: Rule): picomatch.Matcher {
  const restricts = effect !== 'allow';
  const glob = normalisePath(pattern)
    .replace(/^\/(?=.)/, '')
    .replace(/[()]/g, '\\$&');
  const isBareName = !pattern.replace(/\/$/, '').includes('/');
  const anchored = isBareName && (restricts || glob.includes('*')) ? `**/${glob}` : glob;
  const coversContents = restricts || !glob.includes('*');
  const globs = coversContents ? [anchored, `${anchored}/**`] : [anchored];
  return picomatch(globs, { dot: true, nonegate: true, nocase: restricts, bash: restricts });
}
