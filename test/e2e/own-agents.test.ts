import { describe, expect, it } from 'vitest';
import { hang, playing, say } from '../support/scripts.ts';
import { writeFiles } from '../support/shop.ts';
import { openProject } from './local.ts';
import { openWorld } from './world.ts';

const ANSWER = playing([say('Done.')]);
const agent = (prompt: string, header = 'tools: read') =>
  `---\ndescription: One of ours\n${header}\n---\n${prompt}\n`;

describe('an agent file', () => {
  it('is callable on the next comment after a push, and a pull request’s own is not', async () => {
    const world = await openWorld(ANSWER);
    const pull = world.repository.openPullRequest({
      files: { '.github/agents/poet.md': agent('From the pull request.') },
    });
    pull.comment('@poet hello');
    await world.settled();
    expect(await world.runs()).toEqual([]);

    world.repository.push({
      '.github/agents/docs/poet.agent.md': agent('From main.', "name: Laureate\ntools: ['search']"),
    });
    pull.comment('@laureate hello');
    expect((await world.result(pull)).body).toContain('**Laureate** finished');
    expect(world.agentRequests()[0]).toMatchObject({
      system: expect.stringContaining('From main.'),
      tools: expect.not.arrayContaining(['bash', 'edit']),
    });
  });

  it('comes from the nearest scope: repository, organisation, operator, built-in', async () => {
    const world = await openWorld(ANSWER, {
      files: {
        '.github/agents/one.md': agent('Repository.'),
        '.claude/agents/one.md': agent('Claude folder.'),
      },
    });
    world.github.createRepository({
      name: '.github',
      files: { 'agents/one.md': agent('Organisation.'), 'agents/two.md': agent('Organisation.') },
    });
    writeFiles(world.home, { 'agents/two.md': agent('Operator.'), 'agents/explorer.md': agent('Operator.') });
    const issue = world.repository.openIssue({});
    issue.comment('@one first\n@two second\n@explorer third');
    await world.result(issue, 3);
    expect(
      world
        .agentRequests()
        .map(({ system }) => system.split('\n')[0]!)
        .toSorted(),
    ).toEqual(['Operator.', 'Organisation.', 'Repository.']);
  });

  it('that is refused holds its name, hides no other, and is listed by /agents', async () => {
    const world = await openWorld(ANSWER, {
      files: {
        '.github/agents/debugger.md': agent('Careful.', 'write: perhaps'),
        '.github/agents/poet.md': agent('Rhyme.'),
      },
    });
    const issue = world.repository.openIssue({});
    issue.comment('@debugger go');
    expect((await world.said(issue, 'was refused')).body).toContain('.github/agents/debugger.md:3');
    issue.comment('/agents');
    expect((await world.said(issue, 'What it does')).body).toMatch(
      /\/poet.*One of ours.*\*\*Problems\*\*.*debugger\.md:3/s,
    );
    expect(world.model.requests).toEqual([]);
  });

  it('gets its model from the comment, then the file, then the settings, and the log says who chose', async () => {
    const world = await openWorld(ANSWER, {
      settings: 'model: opus\nreview: false\n',
      files: {
        '.github/agents/plain.md': agent('Plain.'),
        '.github/agents/picky.md': agent('Picky.', 'model: sonnet'),
      },
    });
    const chosen = [];
    for (const comment of ['@picky --model fast', '@picky', '@plain']) {
      const issue = world.repository.openIssue({ body: comment });
      await world.result(issue);
      chosen.push((await world.bot().lifecycle.find((await world.runs())[0]!.id))!.spec.model);
    }
    expect(chosen).toMatchObject([
      { model: expect.stringContaining('haiku'), modelChosenBy: 'request' },
      { model: expect.stringContaining('sonnet'), modelChosenBy: 'agent' },
      { model: expect.stringContaining('opus'), modelChosenBy: 'settings' },
    ]);
  });
});

describe('a pull request that touches agent files or the settings', () => {
  it('gets a check with the faulty lines and the powers gained, and no other pull request does', async () => {
    const world = await openWorld(ANSWER, {
      files: { '.github/agents/poet.md': agent('Rhyme.'), '.github/agents/debugger.md': agent('Only look.') },
    });
    const untouched = world.repository.openPullRequest({
      files: { 'README.md': 'A shop.\n' },
      branch: 'readme',
    });
    const pull = world.repository.openPullRequest({
      fork: true,
      files: {
        '.github/agents/poet.md': agent('Rhyme.', 'tools: read, bash'),
        '.github/agents/debugger.md': null,
        '.github/agents/broken.md': agent('Broken.', 'max_turns: many'),
        '.github/agents/maintainer.md': agent('Has a person’s name.'),
        '.github/agents/critic.md': agent('Has nobody’s name.'),
        '.github/muster.yml': 'review: true\nmax_cots: 5\n',
      },
    });
    await world.settled();

    const [check] = pull.checks();
    expect(untouched.checks()).toEqual([]);
    expect(check!.conclusion).toBe('failure');
    expect(check!.annotations).toMatchObject([
      { path: '.github/muster.yml', start_line: 2 },
      { path: '.github/agents/broken.md', start_line: 3 },
      {
        path: '.github/agents/maintainer.md',
        message: expect.stringContaining('A GitHub account is called'),
      },
    ]);
    expect(check!.output.summary).toContain('<code>poet</code> can now also run commands');
    expect(check!.output.summary).toMatch(/<code>debugger<\/code> can now also .*edit files/);
  });
});

describe('in a terminal', () => {
  it('muster new scaffolds an agent that muster check passes and muster agents lists', async () => {
    const project = await openProject(hang);
    expect((await project.cli(['new', 'api-reviewer'])).exitCode).toBe(0);
    const [again, check, listing] = await Promise.all([
      project.cli(['new', 'api-reviewer']),
      project.cli(['check']),
      project.cli(['agents', '--json']),
    ]);
    expect(again).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('exists already') });
    expect(check).toMatchObject({
      exitCode: 0,
      stdout: expect.stringMatching(/^api-reviewer .* can read files.*0 errors/s),
    });
    expect(JSON.parse(listing.stdout)).toMatchObject({
      agents: expect.arrayContaining([
        expect.objectContaining({ name: 'api-reviewer', path: '.github/agents/api-reviewer.md' }),
        expect.objectContaining({ name: 'verifier', tools: ['read', 'glob', 'grep', 'bash'] }),
      ]),
      problems: [],
    });
  });

  it('muster check fails on a refused file, and an unknown tool or model only warns', async () => {
    const project = await openProject(hang, {
      files: {
        'ours/bad.md': agent('Bad.', 'write: perhaps'),
        'ours/odd.md': agent('Odd.', 'tools: read, teleport\nmodel: hal9000'),
        '.github/muster.yml': 'agent_dirs: ours',
      },
    });
    const [check, listing] = await Promise.all([
      project.cli(['check']),
      project.cli(['agents', '--dir', 'ours', '--json']),
    ]);
    expect(check).toMatchObject({
      exitCode: 1,
      stdout: expect.stringMatching(/ours\/bad\.md:3: error.*teleport.*hal9000.*1 error, 2 warnings/s),
    });
    expect(JSON.parse(listing.stdout).agents).toMatchObject([{ name: 'odd', tools: ['read'] }]);
  });

  it('muster explain says what a comment would do', async () => {
    const project = await openProject(hang);
    const { stdout } = await project.cli(
      ['explain', '-', '--json'],
      '> @debugger old\n\n@explore where is it?\n/muster stop',
    );
    expect(JSON.parse(stdout).commands).toMatchObject([{ kind: 'run', agent: 'explorer' }, { kind: 'stop' }]);
  });

  it('an instructions file is appended verbatim without its header, and must lie in the project', async () => {
    const project = await openProject(ANSWER, {
      files: { 'house.md': '---\ntitle: House style\n---\nUse  *tabs*, {{task}}.\n' },
    });
    await project.run({ instructionsFile: `${project.directory}/house.md` });
    expect(project.model.requests[0]!.system).toMatch(
      /## Task-Specific Instructions\n\nUse {2}\*tabs\*, \{\{task\}\}\.\n?$/,
    );

    writeFiles(project.home, { 'private.md': 'Private.' });
    await expect(project.run({ instructionsFile: `${project.home}/private.md` })).rejects.toThrow(
      /outside the project/,
    );
  });
});
