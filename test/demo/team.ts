import { setTimeout } from 'node:timers/promises';
import { bash, call, read, say, write } from '../support/scripts.ts';
import { SHOP } from '../support/shop.ts';
import { cast, proposal } from '../support/teams.ts';
import { type Demo, narrate, PATIENCE, show } from './demo.ts';

const COUPONS = `import { applyDiscount } from './cart.js';

const PERCENTS = { WELCOME10: 10, STAFF25: 25 };

export function redeem(amount, code) {
  const percent = PERCENTS[code.toUpperCase()];
  if (percent === undefined) throw new Error(\`Unknown coupon: \${code}\`);
  return applyDiscount(amount, percent);
}
`;

const TESTS = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { redeem } from '../src/coupons.js';

test('takes off the percentage, in any case', () => assert.equal(redeem(200, 'welcome10'), 180));
test('refuses an unknown code', () => assert.throws(() => redeem(200, 'FREE'), /Unknown coupon/));
`;

const ROSTER = [
  {
    name: 'mapper',
    responsibility: 'Find how discounts are worked out and tested today.',
    agent: 'explorer',
    model: 'fast',
    max_cost: 0.25,
  },
  {
    name: 'builder',
    responsibility: 'Add `redeem(amount, code)` in src/coupons.js, refusing unknown codes.',
    tools: ['read', 'write', 'edit', 'bash'],
    model: 'default',
    max_cost: 1.5,
    after: ['mapper'],
  },
  {
    name: 'tester',
    responsibility: 'Cover `redeem` in test/coupons.test.js: a good code and a bad one.',
    tools: ['read', 'write'],
    model: 'default',
    max_cost: 1,
    after: ['mapper'],
  },
  {
    name: 'documenter',
    responsibility: 'Explain coupons in a new README.',
    tools: ['read', 'write'],
    model: 'fast',
    max_cost: 0.25,
    after: ['builder'],
  },
];

/** A scripted model answers at once, which would leave no time to see two specialists at work together. */
const slowly = (turn: ReturnType<typeof say>) => async () => {
  await setTimeout(4000);
  return turn;
};

export const teamDemo: Demo = {
  script: cast({
    planner: [call('glob', { pattern: '**/*.js' }), proposal(ROSTER, 'node --test')],
    mapper: [
      read('src/cart.js'),
      say('`applyDiscount` (src/cart.js:5) takes a percentage. Tests use `node:test`.'),
    ],
    builder: [
      slowly(write('src/coupons.js', COUPONS)),
      bash('node --check src/coupons.js'),
      say(
        '`redeem` (src/coupons.js:5) looks a code up in any case, and throws for one that it does not know.',
      ),
    ],
    tester: [
      slowly(write('test/coupons.test.js', TESTS)),
      say('Two tests cover a good code and a bad one (test/coupons.test.js:5).'),
    ],
  }),

  async play(github) {
    const repository = github.createRepository({ files: SHOP });
    const issue = repository.openIssue({ title: 'Coupon codes' });
    narrate(
      'A maintainer asks for a team. A planner proposes one, and nothing else runs until it is accepted.',
    );
    const request = issue.comment('/team add coupon codes to the cart, with tests and docs');
    show(request.author, request.body);

    const card = await github.until(() => issue.botComment('Proposed team'), PATIENCE);
    show(card.author, card.body);
    const roles = [...card.body.matchAll(/^- \[x\] \*\*(.+?)\*\*.* · (\$[\d.]+)(?= · after| —)/gm)];
    const revision = (number: number) =>
      github.until(() => card.body.includes(`revision ${number}`), PATIENCE);

    const dropped = roles.length > 1 ? roles.pop() : undefined;
    if (dropped) {
      narrate(`The maintainer unticks ${dropped[1]}.`);
      card.untick(dropped[1]!);
      await revision(2);
    }
    const [line, name, limit] = roles[Math.min(1, roles.length - 1)]!;
    const lower = `$${((Number(limit!.slice(1)) * 2) / 3).toFixed(2)}`;
    narrate(`The maintainer edits the card, and lowers the limit of ${name} from ${limit} to ${lower}.`);
    card.edit(card.body.replace(line, () => line.replace(limit!, () => lower)));
    await revision(dropped ? 3 : 2);
    show(`${card.author}, in the same card`, card.body);

    narrate('The maintainer reacts 👍. GitHub sends no webhook for that, so Muster polls.');
    // A reaction in the same second as a change does not count.
    github.clock.advance(1000);
    card.react('+1');
    const status = await github.until(() => issue.botComment('[receipt]'), PATIENCE);
    const atWork = (body: string) => body.split('| ⏳').length;
    const busiest = status.history().reduce((most, body) => (atWork(body) >= atWork(most) ? body : most));
    show(`${status.author}, while the team worked`, busiest);
    show(`${status.author}, in the same comment at the end`, status.body);

    narrate(
      `Each writer has a branch, and the team has their merge: ${repository
        .branches()
        .filter((name) => name.startsWith('muster/'))
        .join(', ')}`,
    );
    for (const { name: check, conclusion, output } of repository.botChecks()) {
      show(
        `The build receipt, a check called ${check}: ${conclusion}`,
        `${output.title}\n\n${output.summary}`,
      );
    }

    narrate('The maintainer ticks Apply.');
    status.tick('Apply');
    await github.until(() => status.body.includes('**Applied**'), PATIENCE);
    show(status.author, /^.*\*\*Applied\*\*.*$/m.exec(status.body)![0]);
    narrate('The merged change is now a pull request, for CI and people to review as usual.');
  },
};
