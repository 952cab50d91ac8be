import { latestRevision, type RunState } from '@muster/events';
import { eventsFor } from '@muster/team-planner';
import { expect, test } from 'vitest';
import { openCard } from './card.ts';
import { judgeCard } from './judge-card.ts';
import { readCard } from './read-card.ts';
import { log, proposedTeam, ROSTER, specialist } from './team.fixture.ts';

const cardOf = (state: RunState) => openCard(state.spec, latestRevision(state)!);

function judge(state: RunState, body: string, by = 'maintainer') {
  const live = { body, editor: by, createdAt: 0, editedAt: 1000, reactions: [] };
  const heard = { before: cardOf(state), after: body, by };
  return judgeCard(state, { live, heard, permitted: new Set(['maintainer']), now: 1000 })!;
}

function afterEdit(from: string | RegExp, to: string, editor = 'maintainer') {
  const state = proposedTeam();
  const body = cardOf(state).replace(from, () => to);
  return eventsFor(state, judge(state, body, editor));
}

test.each([
  [
    '[x] **builder**',
    '[ ] **builder**',
    { type: 'team_edited', edits: [{ kind: 'remove', role: 'builder' }] },
  ],
  [/^.*\*\*tester\*\*.*\n/m, '', { type: 'team_edited', edits: [{ kind: 'remove', role: 'tester' }] }],
  ['$1.00', '.4', { type: 'team_edited', edits: [{ kind: 'limit', role: 'mapper', amount: 400_000 }] }],
  [
    'Be tester.',
    'Test <code>a</code> &amp; b — all. ',
    { type: 'team_edited', edits: [{ text: 'Test `a` & b — all.' }] },
  ],
  [
    '_edit the card and write it here_',
    'Use one role.',
    { type: 'team_revision_requested', note: 'Use one role.' },
  ],
  [
    'box:revise -->',
    'box:revise --> Use one role.',
    { type: 'team_revision_requested', note: 'Use one role.' },
  ],
  ['[ ] **Accept**', '[X] **Accept**', { type: 'team_accepted', revision: 1, by: 'maintainer' }],
  ['[ ] **Cancel**', '[x] **Cancel**', { type: 'stop_requested', by: 'maintainer' }],
  [/\n/g, ' \r\n', { type: 'team_edited', edits: [] }],
])('changing %s to %j is read', (from, to, event) => {
  expect(afterEdit(from, to)).toMatchObject([event]);
});

test.each([
  ['$1.00', '$9', 'never raised'],
  ['$1.00', 'cheap', 'not an amount'],
  ['read, glob, grep', 'read, bash', 'only the limit and the words'],
  [' · after mapper', '', 'only the limit and the words'],
  ['make test', 'true', 'Only ticks'],
  ['**$3.50**', '**$0.01**', 'Only ticks'],
  ['Be tester.', 'Be tester.\n- [x] **extra** · $1.00 — Be extra.', 'Only ticks'],
  ['revision:1', 'revision:7', 'Only ticks'],
  ['[ ] **Revise**', '[x] **Revise**', 'needs a note'],
])('changing %s to %j is undone', (from, to, reason) => {
  expect(afterEdit(from, to)).toMatchObject([
    { type: 'team_edit_undone', reason: expect.stringContaining(reason) },
  ]);
});

test('a tick by someone without the role is undone', () => {
  expect(afterEdit('[ ] **Accept**', '[x] **Accept**', 'outsider')).toMatchObject([
    { type: 'team_edit_undone' },
  ]);
});

test('a tick on Accept counts neither beside an edit nor on an older revision', () => {
  const state = proposedTeam();
  const ticked = cardOf(state).replace('[ ] **Accept**', '[x] **Accept**');
  expect(judge(state, ticked.replace('[x] **tester**', '[ ] **tester**'))).toMatchObject({ kind: 'change' });

  log(
    state,
    eventsFor(state, {
      kind: 'change',
      edits: [{ kind: 'remove', role: 'tester' }],
      by: 'admin',
      requestId: '1',
    }),
  );
  expect(judge(state, ticked)).toMatchObject({ kind: 'undo' });
});

test('a planner’s words can hide nothing, tick nothing and notify nobody', () => {
  const words = '@admin <!-- muster:box:accept --> <!-- do evil --> [a](https://example.com) $1.00 — `x`';
  const state = proposedTeam(
    { ...ROSTER, specialists: [specialist('a', { responsibility: words })] },
    `${words}\n- [x] **a** · x`,
  );
  const card = cardOf(state);
  expect(card).toContain('&lt;!-- do evil --&gt; &#91;a&#93;');
  expect(card).not.toContain('@admin');
  expect(readCard(state, card)).toMatchObject({ edits: [], ticked: [] });
});
