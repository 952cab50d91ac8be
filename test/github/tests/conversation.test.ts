import { expect, test } from 'vitest';
import { setUp } from './set-up.ts';

test('a tick is an ordinary edit by the person, and the App hears its own writes', async () => {
  const { github, rest, pull, where, thread, events, received } = await setUp();
  const body = 'Done\r\n- [ ] **Keep** it, do not apply\r\n- [ ] <!-- apply --> **Apply** it';
  const waiting = github.until(() => pull.botComment('Done'));
  await rest.issues.createComment({ ...thread, body });
  const comment = await waiting;
  comment.tick('Apply');
  expect(comment.body).toBe(body.replace('[ ] <!--', '[x] <!--'));
  expect(() => comment.tick('Merge')).toThrow('No checkbox');
  await rest.issues.updateComment({ ...where, comment_id: comment.id, body: 'Applied' });
  await rest.issues.deleteComment({ ...where, comment_id: comment.id });

  expect(await received()).toEqual(
    ['created', 'edited', 'edited', 'deleted'].map((name) => `issue_comment.${name}`),
  );
  expect(events[1]?.payload).toMatchObject({
    changes: { body: { from: body } },
    sender: { login: 'maintainer' },
    comment: { user: { login: 'muster[bot]', type: 'Bot' } },
  });
  expect(comment.history()).toHaveLength(3);
  await expect(rest.issues.getComment({ ...where, comment_id: comment.id })).rejects.toMatchObject({
    status: 404,
  });
});

test('comments are paged, filtered by time, rendered, and limited', async () => {
  const { github, octokit, rest, pull, where, thread } = await setUp();
  const [first] = ['**one**<!-- hidden -->', 'two', 'three'].map((body) => pull.comment(body));
  github.clock.advance(60_000);
  const since = new Date(github.clock.now() - 1000).toISOString();
  pull.comment('four');

  expect(await octokit.paginate(rest.issues.listComments, { ...thread, per_page: 3 })).toHaveLength(4);
  expect((await rest.issues.listComments({ ...thread, since })).data).toMatchObject([{ body: 'four' }]);
  const full = await rest.issues.getComment({
    ...where,
    comment_id: first!.id,
    mediaType: { format: 'full' },
  });
  expect(full.data).toMatchObject({ body: first!.body, body_html: '<p><strong>one</strong></p>' });

  const post = (body: string) => rest.issues.createComment({ ...thread, body });
  await post('x'.repeat(65_536));
  await expect(post('x'.repeat(65_537))).rejects.toMatchObject({ status: 422 });
  pull.lock();
  await expect(post('Locked out')).rejects.toMatchObject({ status: 403 });
  expect(() => first!.react('+1')).toThrow('locked');
});

test('reactions send no webhook, and an unchanged list is free for the same token', async () => {
  const { github, rest, client, repository, pull, where, thread, received } = await setUp();
  const comment = pull.comment('Vote');
  const subject = { ...where, comment_id: comment.id };
  const eyes = () => rest.reactions.createForIssueComment({ ...subject, content: 'eyes' });
  expect([(await eyes()).status, (await eyes()).status]).toEqual([201, 200]);
  await rest.reactions.deleteForIssueComment({ ...subject, reaction_id: (await eyes()).data.id });
  await rest.reactions.createForIssue({ ...thread, content: 'rocket' });
  expect(pull.reactions()).toEqual([{ user: 'muster[bot]', content: 'rocket' }]);
  expect((await rest.reactions.listForIssue({ ...thread, content: 'eyes' })).data).toEqual([]);

  const { headers } = await rest.reactions.listForIssueComment(subject);
  const again = { ...subject, headers: { 'if-none-match': headers.etag } };
  await expect(rest.reactions.listForIssueComment(again)).rejects.toMatchObject({
    status: 304,
    response: { headers: { 'x-ratelimit-used': headers['x-ratelimit-used'] } },
  });
  expect(
    (await client(github.installationToken(repository)).reactions.listForIssueComment(again)).status,
  ).toBe(200);
  comment.react('+1');
  expect((await rest.reactions.listForIssueComment(again)).data).toMatchObject([{ content: '+1' }]);
  expect(await received()).toEqual(['issue_comment.created']);
});

test('GraphQL reads edits and reactions in a batch, and names a deleted comment', async () => {
  const { octokit, rest, pull, where, thread } = await setUp();
  const { data: card } = await rest.issues.createComment({ ...thread, body: 'Card' });
  await rest.issues.updateComment({ ...where, comment_id: card.id, body: 'Card 2' });
  pull.botComment()!.react('+1');
  pull.botComment()!.react('heart');
  const inline = pull.inlineComment({ path: 'src/cart.js', line: 10, body: 'Inline' });
  const fields =
    'body lastEditedAt editor { login } reactions(content: THUMBS_UP, first: 100) { nodes { user { login } } }';
  const query = `query($ids: [ID!]!) { nodes(ids: $ids) {
    ... on IssueComment { ${fields} } ... on PullRequestReviewComment { ${fields} } } }`;
  const read = () => octokit.graphql(query, { ids: [card.node_id, inline.nodeId] });

  expect(await read()).toMatchObject({
    nodes: [
      {
        body: 'Card 2',
        editor: { login: 'muster' },
        reactions: { nodes: [{ user: { login: 'maintainer' } }] },
      },
      { body: 'Inline', editor: null, lastEditedAt: null },
    ],
  });
  inline.delete();
  await expect(read()).rejects.toMatchObject({
    errors: [{ type: 'NOT_FOUND' }],
    data: { nodes: [{ body: 'Card 2' }, null] },
  });
});

test('inline comments must lie in the diff, and replies go to a thread’s first comment', async () => {
  const { rest, pull, where, received } = await setUp();
  const target = { ...where, pull_number: pull.number };
  const review = (...lines: number[]) => {
    const comments = lines.map((line) => ({ path: 'src/cart.js', line, body: 'Look' }));
    return rest.pulls.createReview({ ...target, event: 'COMMENT', body: 'Findings', comments });
  };
  await expect(review(10, 14)).rejects.toMatchObject({ status: 422 });
  expect(pull.reviews()).toEqual([]);
  await review(10);
  const first = pull.inlineComments()[0]!;
  const reply = (in_reply_to: number) =>
    rest.pulls.createReviewComment({
      ...target,
      in_reply_to,
      body: 'Yes',
      commit_id: pull.headSha,
      path: 'src/cart.js',
    });
  const { data } = await reply(first.id);
  expect(data.diff_hunk).toMatch(/^@@ -7,7 \+7,7 @@.*\n-line 10\n\+changed$/s);
  await expect(reply(data.id)).rejects.toMatchObject({ status: 422 });

  const subject = { ...where, comment_id: data.id };
  await rest.pulls.updateReviewComment({ ...subject, body: 'Yes!' });
  await rest.reactions.createForPullRequestReviewComment({ ...subject, content: 'eyes' });
  await rest.pulls.createReplyForReviewComment({ ...target, comment_id: first.id, body: 'Also' });
  expect((await rest.pulls.getReviewComment(subject)).data).toMatchObject({
    body: 'Yes!',
    in_reply_to_id: first.id,
  });
  expect((await rest.reactions.listForPullRequestReviewComment(subject)).data).toHaveLength(1);
  expect((await rest.pulls.listReviewComments(target)).data).toHaveLength(3);
  expect((await rest.pulls.listReviews(target)).data[0]).toMatchObject({
    body: 'Findings',
    state: 'COMMENTED',
  });
  expect(pull.comments()).toEqual([]);
  expect(new Set(await received())).toEqual(
    new Set([
      'pull_request_review.submitted',
      'pull_request_review_comment.created',
      'pull_request_review_comment.edited',
    ]),
  );
});

test('what people do to issues and pull requests reaches the App in order', async () => {
  const { repository, events, received } = await setUp();
  const issue = repository.openIssue({ body: 'Broken' });
  const pull = repository.openPullRequest({ fork: true, files: { 'new.js': '1\n' } });
  pull.push({ 'new.js': '2\n' }, { force: true });
  pull.review('Fine', { state: 'APPROVED' });
  for (const thread of [issue, pull]) {
    thread.edit({ body: 'Edited' });
    thread.label('bug');
    thread.close();
  }
  expect(await received()).toEqual([
    'issues.opened',
    'pull_request.opened',
    'pull_request.synchronize',
    'pull_request_review.submitted',
    ...['issues', 'pull_request'].flatMap((kind) => [`${kind}.edited`, `${kind}.labeled`, `${kind}.closed`]),
  ]);
  expect(events[2]?.payload).toMatchObject({
    after: pull.headSha,
    pull_request: { commits: 1, head: { repo: { full_name: 'contributor/shop', fork: true } } },
  });
});

test('a wait that times out says what it wanted and what happened', async () => {
  const { github, pull } = await setUp();
  pull.comment('Anyone there?');
  await expect(github.until(() => pull.botComment(), { timeoutMs: 0 })).rejects.toThrow(
    /botComment.*maintainer: Anyone there\?/s,
  );
});
