import { audit, problemsIn, readConfiguration, readOperator } from '@muster/engine';
import { plural } from '@muster/events';
import { plain, print } from '../terminal.ts';
import { problemLine, projectConfiguration } from './agents.ts';

/** Says what the project's own files add to Muster as installed, and fails if any is refused. */
export async function check(): Promise<void> {
  const installed = await readConfiguration(await readOperator(process.env), async () => []);
  const configuration = await projectConfiguration();
  for (const { agent, isNew, powers } of audit(installed, configuration).gains) {
    print(
      plain(
        `${agent.name} (${agent.path}) can ${isNew ? '' : 'now also '}${powers.join(', ') || 'only answer'}`,
      ),
    );
  }

  const problems = problemsIn(configuration);
  const errors = problems.filter(({ severity }) => severity === 'error');
  for (const problem of problems) print(problemLine(problem));
  print(`${plural(errors.length, 'error')}, ${plural(problems.length - errors.length, 'warning')}.`);
  if (errors.length > 0) process.exitCode = 1;
}
