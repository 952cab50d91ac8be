import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { call, playing, say, write } from '../support/scripts.ts';
import { openProject } from './local.ts';
import { picturesIn } from './pictures.ts';
import { openWorld } from './world.ts';

const SALES =
  '\uFEFFSales export\r\n\r\nDay;Region;Revenue\r\n13.01.2026;North;1.200,50 €\r\n14.01.2026;South;300,00 €\r\n15.01.2026;North;99,50 €\r\nTotal;;1.600,00 €\r\n';
const chart = (title: string) => `totals = load('sales.csv').groupby('Region').Revenue.sum()
totals.plot.bar(title='${title}', ylabel='Revenue (€)', rot=0)
totals.to_dict()`;

describe('the analyst', () => {
  it('loads a spreadsheet’s export, and shows its chart in a private repository without changing it', async () => {
    const world = await openWorld(
      playing([
        call('data_ingest', { path: 'sales.csv' }),
        call('data_analyse', { code: `${chart('Draft')}\nplt.figure(); plt.plot([1, 2])` }),
        call('data_analyse', { code: chart('North earns four times as much as South'), withdraw: ['Draft'] }),
        say('North earns €1,300 and South €300 (high confidence).'),
      ]),
    );
    const repository = world.github.createRepository({
      name: 'secret',
      private: true,
      files: { 'sales.csv': SALES, 'pandas.py': 'exit(9)' },
    });
    const issue = repository.openIssue({});
    issue.comment('@analyst which region earns most?');

    const { body } = await world.result(issue);
    const last = world.agentRequests().at(-1)!;
    const [ingested, , analysed] = last.messages
      .filter(({ role }) => role === 'tool')
      .map(({ text }) => text);
    expect(ingested).toContain('- Day: dates, 2026-01-13 to 2026-01-15');
    expect(ingested).toContain('- Revenue: numbers, min 99.5, median 300, max 1200.5, sum 1600');
    expect(analysed).toContain("{'North': 1300.0, 'South': 300.0}");
    expect(last.images).toBe(3);
    expect(world.agentRequests()[0]).toMatchObject({
      model: expect.stringContaining('sonnet'),
      maxOutputTokens: 16_384,
    });
    expect(picturesIn(body, repository)).toMatchObject([
      { name: '1-north-earns-four-times-as-much-as-south.png', size: [1040, 585] },
    ]);
    expect(body).not.toContain('Apply');
    expect(repository.branches()).toEqual(['main']);
  });

  it('needs no proof for a new table or a picture, but does for code or for a change that breaks a check', async () => {
    const project = await openProject(
      ({ turn, messages }) =>
        turn === 0 ? write(messages[0]!.text.split(' ').at(-1)!, 'a\n1\n') : say('Saved.'),
      { files: { '.github/muster.yml': 'setup: false\nverify: test ! -f raw.csv' } },
    );
    const proofOf = async (path: string) =>
      (await project.run({ agent: 'analyst', task: `Save ${path}` })).result.proof;
    expect([await proofOf('clean.csv'), await proofOf('chart.svg')]).toEqual([undefined, undefined]);
    expect(await proofOf('clean.py')).toMatchObject({ status: 'none' });
    expect((await proofOf('raw.csv'))!.notes[0]).toContain('test ! -f raw.csv');
  });

  it('reads its own mistake, and leaves its chart as a file in the terminal', async () => {
    const project = await openProject(
      playing([
        call('data_analyse', { code: 'x = 1\nx / 0' }),
        call('data_analyse', { code: chart('Regions') }),
        say('North.'),
      ]),
      { files: { 'sales.csv': SALES } },
    );
    const { stdout, exitCode } = await project.cli(['run', 'analyst', 'Who leads?', '--no-review']);
    expect(exitCode).toBe(0);
    expect(project.agentRequests()[1]!.messages.at(-1)!.text).toMatch('Line 2: x / 0\nZeroDivisionError');
    const [, path] = /^Picture: (.*1-regions\.png)$/m.exec(stdout)!;
    expect(readFileSync(path!).toString('latin1', 1, 4)).toBe('PNG');
    expect(project.git('status', '--porcelain')).toBe('');
  });
});
