import { MusterError, type Roster, totalOf } from '@muster/events';
import { describe, expect, test } from 'vitest';
import { newSpecialist } from './agents.ts';
import { allowanceFor, overheadOf } from './allowance.ts';
import { describeOrder } from './describe.ts';
import { applyEdit } from './edit.ts';
import { ancestorsOf } from './schedule.ts';
import { type Bounds, readProposal } from './validate.ts';
import { readObjective } from './words.ts';

const rules = [[{ tool: 'read', pattern: 'secret/*', effect: 'deny' as const }]];
const bounds: Bounds = {
  teamCeiling: 5_000_000,
  specialistCeiling: 2_000_000,
  overhead: 600_000,
  agents: [
    { ...newSpecialist('scout'), prompt: 'You scout.', tools: ['read', 'task'], rules, maxCost: 500_000 },
  ],
  chooseModel(route) {
    if (route !== 'fast') throw new MusterError(`${route} has no price.`);
    return {
      model: 'acme/quick',
      modelChosenBy: 'request',
      thinking: 'off',
      thinkingChosenBy: 'default',
      notes: [],
    };
  },
};

const role = (name: string, fields: object = {}) => ({
  name,
  responsibility: `Be ${name}.`,
  tools: ['read'],
  model: 'fast',
  max_cost: 0.5,
  ...fields,
});
const reply = (specialists: object[], command = 'make test') => JSON.stringify({ command, specialists });

function rosterOf(specialists: object[]): Roster {
  const read = readProposal(reply(specialists), bounds);
  if ('faults' in read) throw new Error(read.faults.join('\n'));
  return read.roster;
}

describe('a proposal', () => {
  test('is put in dependency order, in whole cents, with nothing invisible', () => {
    const roster = rosterOf([
      role('Last', { after: ['first'], max_cost: 0.259, responsibility: 'Do\n this.\u{E0041}' }),
      role('first'),
    ]);
    expect(roster.specialists).toMatchObject([
      { name: 'first' },
      { name: 'last', ceiling: 250_000, responsibility: 'Do this.' },
    ]);
    expect(totalOf(roster)).toBe(1_350_000);
  });

  test('is found among words and fences', () => {
    expect(
      readProposal(`Here is {my} plan:\n\`\`\`json\n${reply([role('ant')])}\n\`\`\``, bounds),
    ).toHaveProperty('roster');
  });

  test('reuses an agent’s prompt, rules and tools, but never its power to delegate', () => {
    const [specialist] = rosterOf([role('ant', { agent: 'scout', tools: undefined })]).specialists;
    expect(specialist).toMatchObject({
      reuses: 'scout',
      agent: { name: 'ant', prompt: 'You scout.', rules, tools: ['read'] },
    });
  });

  test.each([
    ['prose', 'I would use three roles.', 'not JSON'],
    ['no command', reply([role('ant')], ''), 'command'],
    ['a command of two lines', reply([role('ant')], 'true\nrm x'), 'one line'],
    ['no roles', reply([]), 'specialists'],
    ['an unknown tool', reply([role('ant', { tools: ['deploy'] })]), 'cannot have deploy'],
    ['delegation', reply([role('ant', { tools: ['task'] })]), 'cannot have task'],
    ['an unpriced model', reply([role('ant', { model: 'acme/new' })]), 'no price'],
    ['a cycle', reply([role('ant', { after: ['b'] }), role('b', { after: ['ant'] })]), 'cycle'],
    ['a role after itself', reply([role('ant', { after: ['ant'] })]), 'cycle'],
    ['an unknown predecessor', reply([role('ant', { after: ['z'] })]), 'z, which is not a role'],
    ['a repeated name', reply([role('ant'), role('ant')]), 'Two roles'],
    ['a name of Muster’s', reply([role('reviewer')]), 'reserved'],
    ['a name that a typed command could not tell from prose', reply([role('all')]), 'reserved'],
    ['a name with markup', reply([role('**ant**')]), 'letters, digits'],
    ['a role over the run ceiling', reply([role('ant', { max_cost: 2.5 })]), 'over the $2.00'],
    ['an unknown agent', reply([role('ant', { agent: 'ghost' })]), 'not an agent'],
    [
      'a tool that its agent lacks',
      reply([role('ant', { agent: 'scout', tools: ['bash'] })]),
      'cannot have bash',
    ],
    [
      'more than its agent may spend',
      reply([role('ant', { agent: 'scout', max_cost: 1 })]),
      'over the $0.50',
    ],
    [
      'a total that only fits without the overhead',
      reply(['ant', 'b', 'c'].map((name) => role(name, { max_cost: 1.5 }))),
      'total is $5.10',
    ],
  ])('with %s has a fault', (_, text, fault) => {
    expect(readProposal(text, bounds)).toEqual({
      faults: expect.arrayContaining([expect.stringContaining(fault)]),
    });
  });

  test('that uses all it was offered fits, whatever the planner then costs', () => {
    const { planner, specialists } = allowanceFor(3_330_000, 123_456);
    expect(specialists + overheadOf(3_330_000, 123_456 + planner)).toBeLessThanOrEqual(3_330_000);
  });

  test('needs an objective of a length that a card can show', () => {
    expect(() => readObjective(' \u200B')).toThrow('Say what');
    expect(() => readObjective('x'.repeat(4001))).toThrow('4000 characters');
  });
});

describe('an edit', () => {
  const roster = rosterOf([
    role('ant'),
    role('b', { after: ['ant'] }),
    role('c', { after: ['b'] }),
    role('d', { after: ['ant', 'b'] }),
  ]);

  test('that removes a role rewires those after it, and lowers the total', () => {
    expect([describeOrder(roster), ancestorsOf(roster, 'c')]).toEqual(['ant → b → c + d', ['ant', 'b']]);
    const edited = applyEdit(roster, { kind: 'remove', role: 'b' });
    expect(edited.specialists.map(({ name, after }) => [name, after])).toEqual([
      ['ant', []],
      ['c', ['ant']],
      ['d', ['ant']],
    ]);
    expect(totalOf(roster) - totalOf(edited)).toBe(500_000);
  });

  test.each([
    [{ kind: 'limit', role: 'ant', amount: 510_000 }, 'never raised'],
    [{ kind: 'limit', role: 'ant', amount: 5000 }, 'least limit'],
    [{ kind: 'edit', role: 'ant', text: ' ' }, 'needs 1 to 500'],
    [{ kind: 'remove', role: 'z' }, 'It has ant, b, c and d'],
  ] as const)('%j is refused', (edit, reason) => {
    expect(() => applyEdit(roster, edit)).toThrow(reason);
  });

  test('cannot empty the team', () => {
    expect(() => applyEdit(rosterOf([role('ant')]), { kind: 'remove', role: 'ant' })).toThrow(
      'Cancel it instead',
    );
  });
});
