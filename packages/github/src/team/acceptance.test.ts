import { acceptedRoster, type EventBody, MusterError, totalOf } from '@muster/events';
import { eventsFor, type TeamControl } from '@muster/team-planner';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { approvalIn, EDITS, PEOPLE, shownBy } from '../../../../test/support/team-cards.ts';
import type { LiveComment } from '../inbox/live-comments.ts';
import { teamCard } from './card.ts';
import { type HeardEdit, judgeCard, judgeOverwrittenEdit, withTypedYes } from './judge-card.ts';
import { log, proposedTeam, ROSTER } from './team.fixture.ts';

const PERMITTED = new Set(['maintainer', 'admin']);

/** GitHub, its people and Muster's jobs, with every read apart from the write that follows it. */
class Thread {
  readonly state = proposedTeam();
  readonly events: EventBody[] = [];
  /** What was on the screen at each yes. */
  readonly approvals: { by: string; body: string }[] = [];
  /** Webhooks and half-done jobs, which may be finished in any order, twice or never. */
  readonly pending: (() => void)[] = [];
  now = 0;
  card: LiveComment = { body: this.rendered(), createdAt: 0, reactions: [] };

  get second() {
    return Math.floor(this.now / 1000) * 1000;
  }

  rendered() {
    return teamCard({ state: this.state, children: [] }, undefined)!;
  }

  judge(live: LiveComment, heard?: HeardEdit) {
    return judgeCard(this.state, { live, heard, permitted: PERMITTED, now: this.now });
  }

  edit(by: string, after: string) {
    const before = this.card.body;
    if (after === before) return;
    this.card = { ...this.card, body: after, editor: by, editedAt: this.second };
    if (approvalIn(after) && !approvalIn(before)) this.approvals.push({ by, body: after });
    this.pending.push(() => {
      this.control(this.judge(this.card, { before, after, by }));
      if (PERMITTED.has(by)) this.control(judgeOverwrittenEdit(this.state, { before, after, by }));
    });
  }

  /** A second press takes the reaction off. */
  react(by: string) {
    const others = this.card.reactions.filter(({ login }) => login !== by);
    const isNew = others.length === this.card.reactions.length;
    if (isNew) this.approvals.push({ by, body: this.card.body });
    this.card = {
      ...this.card,
      reactions: isNew ? [...others, { login: by, isYes: true, at: this.second }] : others,
    };
  }

  typeAccept(by: string) {
    const at = this.second;
    this.approvals.push({ by, body: this.card.body });
    this.pending.push(() => this.control(this.judge(withTypedYes(this.card, by, at))));
  }

  typeChange(change: Partial<TeamControl & { kind: 'change' }>) {
    const requestId = `typed/${this.now}/${this.pending.length}`;
    this.pending.push(() => this.control({ kind: 'change', edits: [], ...change, by: 'admin', requestId }));
  }

  poll() {
    const verdict = this.judge(this.card);
    this.pending.push(() => this.control(verdict));
  }

  publish() {
    if (this.state.team!.isRevising) this.append([{ type: 'team_proposed', roster: ROSTER }]);
    this.control(this.judge(this.card));
    const body = this.rendered();
    const isDue = body !== this.card.body;
    this.pending.push(() => {
      if (isDue) this.card = { ...this.card, body, editor: undefined, editedAt: this.second };
    });
  }

  /** The ordinary case, in one move, so that many stories get as far as accepting an edited team. */
  untickAndRedraw(role: string) {
    this.edit('maintainer', EDITS[0]!(this.card.body, role));
    this.publish();
    this.pending.pop()!();
  }

  control(control: TeamControl | undefined) {
    try {
      if (control) this.append(eventsFor(this.state, control));
    } catch (error) {
      if (!(error instanceof MusterError)) throw error;
    }
  }

  append(events: EventBody[]) {
    this.events.push(...events);
    log(this.state, events);
  }
}

type Step = (thread: Thread) => void;
const step = <Value>(
  values: fc.Arbitrary<Value>,
  act: (thread: Thread, value: Value) => unknown,
  weight: number,
) => ({
  weight,
  arbitrary: values.map((value): Step => {
    const described = { toString: () => `${String(act)} with ${JSON.stringify(value)}\n` };
    return Object.assign((thread: Thread) => void act(thread, value), described);
  }),
});

const person = fc.constantFrom(...PEOPLE);
const role = fc.constantFrom('mapper', 'builder', 'tester');
const nothing = fc.constant(undefined);
const steps = fc.oneof(
  step(
    fc.tuple(person, fc.nat(EDITS.length - 1), role),
    (t, [by, edit, name]) => t.edit(by, EDITS[edit]!(t.card.body, name)),
    5,
  ),
  step(person, (t, by) => t.react(by), 4),
  step(person, (t, by) => t.typeAccept(by), 1),
  step(role, (t, name) => t.typeChange({ edits: [{ kind: 'remove', role: name }] }), 1),
  step(nothing, (t) => t.typeChange({ note: 'Again.' }), 1),
  step(fc.constantFrom(300, 1000), (t, ms) => (t.now += ms), 4),
  step(nothing, (t) => t.poll(), 3),
  step(nothing, (t) => t.publish(), 2),
  step(role, (t, name) => t.untickAndRedraw(name), 3),
  step(nothing, (t) => t.pending.pop()?.(), 8),
  step(fc.nat(9), (t, index) => t.pending.splice(index % t.pending.length, 1)[0]?.(), 3),
  step(fc.nat(9), (t, index) => t.pending[index % t.pending.length]?.(), 1),
  step(nothing, (t) => t.pending.shift(), 1),
);

test('however edits and reactions are reordered, repeated or lost, only a roster that its approver saw runs, once', async () => {
  const reached = { accepted: 0, afterEdits: 0 };
  await fc.assert(
    fc.property(fc.array(steps, { minLength: 10, maxLength: 50, size: 'max' }), (story) => {
      const thread = new Thread();
      for (const act of story) act(thread);

      const roster = acceptedRoster(thread.state);
      expect(thread.events.filter(({ type }) => type === 'team_accepted')).toHaveLength(roster ? 1 : 0);
      if (!roster) return;

      const { by } = thread.state.team!.acceptance!;
      const seen = thread.approvals.filter((approval) => approval.by === by).map(({ body }) => shownBy(body));
      const roles = roster.specialists.map(({ name, ceiling, responsibility }) => ({
        name,
        ceiling,
        responsibility,
      }));
      expect(PERMITTED).toContain(by);
      expect(seen).toContainEqual({ roles, total: thread.state.spec.ceiling });
      expect(thread.state.spec.ceiling).toBe(totalOf(roster));
      reached.accepted += 1;
      if (totalOf(roster) < totalOf(ROSTER)) reached.afterEdits += 1;
    }),
    { seed: 4, numRuns: 500 },
  );
  // Refusing everything would be safe too.
  expect(reached.accepted).toBeGreaterThan(100);
  expect(reached.afterEdits).toBeGreaterThan(25);
});

test('a 👍 in the same second as a change is void, and one in the next is not', () => {
  const thread = new Thread();
  thread.react('maintainer');
  thread.control({
    kind: 'change',
    edits: [{ kind: 'remove', role: 'tester' }],
    by: 'admin',
    requestId: '1',
  });
  thread.publish();
  thread.pending.pop()!();
  expect(thread.judge(thread.card)).toBeUndefined();

  thread.now = 1000;
  thread.react('admin');
  expect(thread.judge(thread.card)).toEqual({ kind: 'accept', revision: 2, by: 'admin' });
});

test('an untick that a write of ours landed on is still taken when its webhook comes', () => {
  const thread = new Thread();
  thread.control({ kind: 'undo', reason: 'Unreadable.', by: 'admin', requestId: '1' });
  thread.publish();
  thread.edit('maintainer', thread.card.body.replace('[x] **tester**', '[ ] **tester**'));
  for (const finish of thread.pending) finish();
  expect(thread.events.at(-1)).toMatchObject({
    type: 'team_edited',
    edits: [{ kind: 'remove', role: 'tester' }],
  });
});

test('when that webhook is lost too, a yes from before the role was back on the card does not run it', () => {
  const thread = new Thread();
  thread.control({ kind: 'undo', reason: 'Unreadable.', by: 'admin', requestId: '1' });
  thread.publish();
  thread.edit('maintainer', thread.card.body.replace('[x] **tester**', '[ ] **tester**'));
  thread.now = 1000;
  thread.react('maintainer');
  thread.typeAccept('admin');
  const [ourWrite, , typedYes] = thread.pending;
  ourWrite!();
  thread.now = 5000;
  typedYes!();
  thread.control(thread.judge(thread.card));
  expect(thread.card.body).toContain('[x] **tester**');
  expect(thread.state.team!.acceptance).toBeUndefined();
});

test('a tick on Accept is not credited to whoever edits next, and one with no webhook is undone in time', () => {
  const thread = new Thread();
  thread.edit(
    'outsider',
    thread.card.body.replace('[x] **tester**', '[ ] **tester**').replace('[ ] **Accept**', '[x] **Accept**'),
  );
  thread.edit('admin', thread.card.body.replace('[ ] **tester**', '[x] **tester**'));
  for (const finish of thread.pending.toReversed()) finish();
  expect(thread.state.team!.acceptance).toBeUndefined();

  thread.now = 21_000;
  expect(thread.judge(thread.card)).toMatchObject({
    kind: 'undo',
    reason: expect.stringContaining('Tick it again'),
  });
});
