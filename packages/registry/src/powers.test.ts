import { expect, it } from 'vitest';
import { powersGained, powersOf } from './index.ts';
import { agentWith } from './registry.fixture.ts';

it('puts powers in plain words', () => {
  const agent = agentWith('tools: Read, Bash(git:*), Agent(qa), docs/find\ndisallowedTools: Bash(git push)');
  const powers = [
    'read files',
    'run commands (only `git *`; never `git push`)',
    'delegate to other agents (only `qa`)',
    'use `docs/find`',
  ];
  expect(powersOf(agent)).toEqual(powers);
  expect(powersGained(undefined, agent)).toEqual(powers);
});

it.each([
  ['tools: Read', 'tools: Read, Bash', ['run commands']],
  ['tools: Bash(git:*)', 'tools: Bash', ['run commands, where before it was only `git *`']],
  ['permission: {bash: ask}', '', ['run commands, where before it was only with approval']],
  ['tools: Bash(git:*)', 'tools: Bash(git:*), Bash(curl:*)', [expect.stringContaining('`curl *`')]],
  [
    'permission: {bash: {a: allow, "a*": deny}}',
    'permission: {bash: {"a*": deny, a: allow}}',
    [expect.stringContaining('run commands')],
  ],
  ['agents: [qa]', 'agents: [qa, ops]', [expect.stringContaining('`ops`')]],
  ['max_cost: 1', 'max_cost: 2', ['spend up to $2, from $1']],
  ['user-invocable: false', '', ['be called by people']],
  ['tools: Bash', 'tools: Bash(git:*)', []],
  ['tools: Bash(git:*), Bash(ls:*)', 'tools: Bash(ls:*)', []],
  ['permission: {bash: ask}', 'permission: {bash: {"*": ask, "rm *": deny}}', []],
  ['max_cost: 2', 'max_cost: 1\nwrite: false', []],
])('from %j to %j gains %j', (before, after, gains) => {
  expect(powersGained(agentWith(before), agentWith(after))).toEqual(gains);
});
