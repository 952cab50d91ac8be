import { createReadStream } from 'node:fs';
import { digest, digestStream } from '@muster/digest';
import type { Engine, Finding } from '@muster/engine';
import { formatDuration, MusterError, type Policy, type SetupReport } from '@muster/events';
import type { LocalCheckout, Workspace } from '@muster/workspace';

const NO_CHECKS =
  'None is known. Give the commands that test the project as `verify:` in .github/muster.yml.';
const IF_IT_PASSES_OUTSIDE =
  'If it passes outside the sandbox, it lacks something: commands have no network, and only what `setup:`, `build:`, `env:` and `services:` give them.';

/** Does with a checkout what the App would before calling a model: a fresh set-up, then each check, in the sandbox. */
export async function* examineProject(
  engine: Engine,
  { repository, commit }: LocalCheckout,
  { project, commandTimeMs }: Policy,
  signal: AbortSignal,
): AsyncGenerator<Finding> {
  const problem = (await engine.shellProblem()) ?? (await repository.missingToolchain(commit, project));
  if (problem) throw new MusterError(problem);

  await using workspace = await repository.checkout({ commit, project, runsCommands: true, signal });

  const setup = await workspace.ready();
  yield setupFinding(setup);
  if (setup.failure) return;
  if (project.verify.length === 0) yield { subject: 'check', status: 'warning', text: NO_CHECKS };
  for (const script of project.verify)
    yield await runCheck(workspace, { script, timeoutMs: commandTimeMs, signal });
}

function setupFinding({ status, commands, durationMs, failure }: SetupReport): Finding {
  const subject = 'set-up';
  if (failure) {
    const text = `\`${failure.command}\` exited with ${failure.exitCode}.\n${digest(failure.output).text.trim()}\nMend it, or change \`setup:\`, \`build:\` or \`services:\` in .github/muster.yml.`;
    return { subject, status: 'fault', text };
  }
  if (commands.length === 0) return { subject, status: 'ok', text: 'There was nothing to install.' };
  const took = status === 'cached' ? 'cached' : formatDuration(durationMs);
  return {
    subject,
    status: 'ok',
    text: `${commands.map((command) => `\`${command}\``).join(', ')} (${took})`,
  };
}

async function runCheck(workspace: Workspace, command: Parameters<Workspace['run']>[0]): Promise<Finding> {
  const subject = 'check';
  const { exitCode, timedOut, durationMs, outputFile } = await workspace.run(command);
  const [name, took] = [`\`${command.script}\``, formatDuration(durationMs)];
  if (exitCode === 0) return { subject, status: 'ok', text: `${name} passed in ${took}.` };
  if (timedOut) {
    const text = `${name} was stopped after ${took}. Raise \`command_timeout\`, or give a quicker command.`;
    return { subject, status: 'fault', text };
  }
  const { text } = await digestStream(createReadStream(outputFile, 'utf8'));
  return {
    subject,
    status: 'fault',
    text: `${name} exited with ${exitCode}.\n${text.trim()}\n${IF_IT_PASSES_OUTSIDE}`,
  };
}
