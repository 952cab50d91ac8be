import type { Project, SetupReport } from '@muster/events';
import type { Session } from '@muster/sandbox';
import { launchOf, unknownService } from './services.ts';
import { type Failure, failureOf, runSteps } from './steps.ts';

const READY_SECONDS = 60;

/** Starts the services in order, since one may need the last, and then builds. */
export async function startProject(
  session: Session,
  project: Project,
  signal: AbortSignal,
): Promise<SetupReport['failure']> {
  for (const service of project.services) {
    const failure = await startService(session, service, project.env, signal);
    if (failure) return failure;
  }
  return runSteps(session, project.build, signal);
}

async function startService(
  session: Session,
  service: Project['services'][number],
  env: Record<string, string>,
  signal: AbortSignal,
): Promise<Failure | undefined> {
  const command = service.command ?? service.name;
  const launch = launchOf(service, env);
  if (!launch) return { command, exitCode: 127, output: unknownService(service) };

  const running = await session.start(launch.script);
  const ended = new AbortController();
  running.ended.then(
    () => ended.abort(),
    (error: unknown) => ended.abort(error),
  );
  try {
    const script = `until ${launch.ready}; do sleep 0.05; done`;
    const wait = await session.run({
      script,
      timeoutMs: READY_SECONDS * 1000,
      signal: AbortSignal.any([signal, ended.signal]),
    });
    if (wait.exitCode === 0) return undefined;
    return await failureOf(command, await running.stop(), [
      `It was not ready within ${READY_SECONDS} seconds.`,
    ]);
  } catch (error) {
    if (signal.aborted || !ended.signal.aborted) throw error;
    return failureOf(command, await running.ended, [
      'The service ended before it was ready. It must stay in the foreground.',
    ]);
  }
}
