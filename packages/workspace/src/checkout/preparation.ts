import type { SetupReport } from '@muster/events';
import type { Folder } from '../folder/folder.ts';
import { toRaw } from '../raw-path.ts';
import type { CheckoutOptions } from '../repository.ts';
import { type Installation, startProject } from '../setup/index.ts';
import type { Runtime } from './runtime.ts';
import type { Supply } from './supply.ts';
import type { Tracker } from './tracker.ts';

export interface Preparation {
  options: CheckoutOptions;
  folder: Folder;
  supply: Supply;
  runtime: Runtime;
  tracker: Tracker;
}

export async function prepare(preparation: Preparation, signal: AbortSignal): Promise<SetupReport> {
  const installation = await preparation.supply.install(signal);
  if (preparation.options.runsCommands) return start(preparation, installation, signal);
  preparation.runtime.show(installation.layers);
  return installation.report;
}

export async function prepareAgain(preparation: Preparation, signal: AbortSignal): Promise<SetupReport> {
  const { supply, tracker, folder } = preparation;
  const installation = await supply.reinstall(await tracker.snapshot(), signal);
  // The dependencies that were there are more use than none.
  if (installation.report.failure) return installation.report;

  for (const { path, content } of installation.lockfiles) {
    folder.put(toRaw(path), { content, executable: false });
    tracker.wrote(toRaw(path));
  }
  return start(preparation, installation, signal);
}

async function start(
  { options: { project }, runtime, tracker }: Preparation,
  installation: Installation,
  signal: AbortSignal,
): Promise<SetupReport> {
  const { report, layers } = installation;
  const session = await runtime.open(installation, project);
  // The sandbox copies into the tree any layer that it cannot mount.
  if (layers.length > 0) tracker.invalidate();
  if (report.failure || project.build.length + project.services.length === 0) return report;

  const before = await tracker.scan();
  if (project.services.length > 0) tracker.expectWrites();
  try {
    const failure = await tracker.whileWriting(() => startProject(session, project, signal));
    return failure ? { ...report, status: 'failed', failure } : report;
  } finally {
    await tracker.disown(before);
  }
}
