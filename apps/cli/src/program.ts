import { decisionSchema, THINKING_OPTIONS } from '@muster/events';
import type { Role } from '@muster/github-app';
import { Command, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import type { RunFlags } from './commands/run.ts';
import type { TeamFlags } from './commands/team.ts';

export const program: Command = new Command('muster')
  .description('Specialist agents that prove their fixes.')
  .version(manifest.version)
  // Or else a task that mentions --version would print Muster's.
  .enablePositionalOptions();

// Each command's code is loaded when it is used, so that none pays for another's imports.

program
  .command('run')
  .description('run an agent on this checkout')
  .argument('<agent>')
  .argument('[task...]')
  .showHelpAfterError('Put a task that has dashes in quotes. `muster run --help` lists the options.')
  .option('--json', 'print one event a line')
  .option('--model <tier|provider/id>', 'fast, default, reasoning, or a model')
  .option('--budget <usd>', 'the cost ceiling, such as 0.50')
  .option('--time <time>', 'the time ceiling, such as 5m')
  .addOption(
    new Option('--thinking <level>', 'how hard the model thinks; ultra also fans the work out').choices(
      THINKING_OPTIONS,
    ),
  )
  .option('--no-review', 'skip the review')
  .option('--in-place', 'edit this checkout rather than a copy')
  .addOption(
    new Option('--pr <url>', 'work on a pull request with your own token, and post nothing').conflicts(
      'inPlace',
    ),
  )
  .option('--resume <id>', 'go on from an earlier run')
  .addOption(
    new Option('--input <json>', 'the value for an agent that declares an input').conflicts('inputFile'),
  )
  .option('--input-file <file|->', 'read that value from a file')
  .option('--instructions <file>', 'append a file to the system prompt')
  .action(async (agent: string, task: string[], flags: RunFlags) => {
    await (await import('./commands/run.ts')).run(agent, task.join(' '), flags);
  });

program
  .command('team')
  .description('have a team proposed for an objective, edit it, and run it if you accept')
  .argument('[objective...]')
  .option('--model <tier|provider/id>', 'the planner’s model')
  .option('--budget <usd>', 'a lower ceiling for the whole team')
  .option('--time <time>', 'the time ceiling, such as 20m')
  .option('--no-review', 'skip the reviews')
  .option('--resume <id>', 'go on with an earlier team')
  .option('--retry <role>', 'with --resume: run a failed specialist again')
  .action(async (objective: string[], flags: TeamFlags) => {
    await (await import('./commands/team.ts')).team(objective.join(' '), flags);
  });

const DECISIONS = {
  apply: 'put a run’s change on its checkout, given its id or the URL of a fork’s fix',
  keep: 'put a run’s change on a branch',
  discard: 'throw a run’s change away',
};
for (const decision of decisionSchema.options) {
  program
    .command(`${decision} <id>`)
    .description(DECISIONS[decision])
    .action(async (id: string) => {
      if (decision === 'apply' && id.includes('/'))
        return (await import('./commands/apply-link.ts')).applyLink(id);
      return (await import('./commands/history.ts')).decide(id, decision);
    });
}

program
  .command('runs')
  .description('list the latest runs')
  .action(async () => (await import('./commands/history.ts')).listRuns());

program
  .command('show <id>')
  .description('show a run’s steps, report, change and receipt')
  .action(async (id: string) => (await import('./commands/history.ts')).show(id));

program
  .command('agents')
  .description('list the agents, and any problems with their files')
  .option('--dir <folder>', 'list those of this folder or project instead')
  .option('--json', 'print JSON')
  .action(async (flags: { dir?: string; json?: boolean }) =>
    (await import('./commands/agents.ts')).listAgents(flags),
  );

program
  .command('check')
  .description('check the project’s agent files and settings, and list the powers that they give')
  .action(async () => (await import('./commands/check.ts')).check());

program
  .command('new <name>')
  .description('start an agent file')
  .action(async (name: string) => (await import('./commands/new.ts')).newAgent(name));

program
  .command('explain <comment-file|->')
  .description('say what a GitHub comment would do')
  .option('--json', 'print JSON')
  .action(async (file: string, flags: { json?: boolean }) =>
    (await import('./commands/explain.ts')).explain(file, flags),
  );

program
  .command('digest <log|->')
  .description('cut a log to the part that explains its failure')
  .action(async (file: string) => (await import('./commands/digest.ts')).printDigest(file));

program
  .command('dashboard')
  .description('show the runs on this machine in a browser')
  .option('--port <number>', 'on loopback; 0 takes any free one', '4747')
  .action(async (flags: { port: string }) => (await import('./commands/dashboard.ts')).serveDashboard(flags));

program
  .command('doctor')
  .description('check this machine, the models and the App, and say how to mend each fault')
  .option('--repo', 'instead, try this project’s set-up and checks in the sandbox, and draft its muster.yml')
  .addOption(new Option('--write', 'save the draft').implies({ repo: true }))
  .action(async (flags: { repo?: boolean; write?: boolean }) => {
    if (flags.repo) return (await import('./commands/doctor-repo.ts')).doctorRepo(flags);
    return (await import('./commands/doctor.ts')).doctor();
  });

program
  .command('serve')
  .description('serve the GitHub App')
  .addOption(
    new Option('--role <role>', 'only store webhooks, or only act on them').choices(['web', 'worker']),
  )
  .action(async (flags: { role?: Role }) => (await import('./commands/serve.ts')).serveUntilStopped(flags));
