import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import {
  openEngine,
  type Operator,
  projectRoot,
  readConfiguration,
  readerOf,
  readOperator,
  SETTINGS_PATH,
  SETTINGS_PATHS,
} from '@muster/engine';
import { MusterError, type Policy } from '@muster/events';
import { draftSettings } from '@muster/github';
import { examineProject } from '../doctor/project.ts';
import { examine, Report } from '../doctor/report.ts';
import { dim, plain, print } from '../terminal.ts';

/** Tries the project in the sandbox with no model: by its own settings, or else by a draft made from its workflows. */
export async function doctorRepo({ write = false }: { write?: boolean }): Promise<void> {
  await using engine = await openEngine({ operator: await readOperator(process.env) });
  const root = projectRoot('.');
  const [existing] = await readerOf(root)(SETTINGS_PATHS);
  if (existing && write)
    throw new MusterError(`${existing.path} exists already, and is never overwritten. Leave out --write.`);
  const checkout = await engine.workspaces.local(root, { installsAfresh: true });
  const draft = await draftSettings(checkout.repository, checkout.commit);
  const policy = await policyToTry(engine.operator, existing && root, draft);

  print(dim(`Trying ${existing?.path ?? 'a draft of the settings'} in the sandbox. No model is called.`));
  const report = new Report();
  report.secrets = engine.secrets;
  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort(new MusterError('Stopped.')));
  const faults = await examine('project', async () => {
    for await (const finding of examineProject(engine, checkout, policy, stop.signal)) report.add(finding);
    return [];
  });
  report.add(...faults);

  if (write) {
    await mkdir(dirname(join(root, SETTINGS_PATH)), { recursive: true });
    await writeFile(join(root, SETTINGS_PATH), draft, { flag: 'wx' });
  }
  const next = write
    ? `Saved as ${SETTINGS_PATH}`
    : `\`muster doctor --repo --write\` saves this as ${SETTINGS_PATH}`;
  print(
    `\n${dim(`${existing ? 'For comparison, the workflows suggest' : next}:`)}\n\n${plain(draft).trimEnd()}`,
  );
  report.close();
}

/** The App takes its checks from the job that failed, so settings that name none are tried with the draft's. */
async function policyToTry(
  operator: Operator,
  rootWithSettings: string | undefined,
  draft: string,
): Promise<Policy> {
  const drafted = await readConfiguration(operator, async (paths) =>
    paths.includes(SETTINGS_PATH)
      ? [{ path: 'the draft', bytes: draft.length, content: Buffer.from(draft) }]
      : [],
  );
  const { settings, broken } = rootWithSettings
    ? await readConfiguration(operator, readerOf(rootWithSettings))
    : drafted;
  if (broken) throw broken;
  const { project } = settings.policy;
  const verify = project.verify.length > 0 ? project.verify : drafted.settings.policy.project.verify;
  return { ...settings.policy, project: { ...project, verify } };
}
