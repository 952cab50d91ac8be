import { isDeepStrictEqual } from 'node:util';
import { audit, problemsIn, SETTINGS_PATHS } from '@muster/engine';
import type { Bot } from '../bot.ts';
import { mirrorWith } from '../git.ts';
import type { SignalOf } from '../inbox/signal.ts';
import { address } from '../origin.ts';
import { configurationOf, filesAt } from '../repository-configuration.ts';
import { CONFIGURATION_CHECK, configurationCheck } from '../views/configuration-check.ts';
import { nameClashes } from './name-clashes.ts';
import { writeInTurn } from './outbox.ts';

/** Checks a pull request that touches agent files or the settings. They are only read, never obeyed. */
export async function checkConfiguration(
  bot: Bot,
  { thread: { repo }, head, base }: SignalOf<'head'>,
): Promise<void> {
  const { engine, app } = bot;
  const forkPoint = await (await mirrorWith(engine, app, repo, [head, base])).mergeBase(base, head);
  if (!forkPoint) return;

  const after = await configurationOf(engine, app, repo, head);
  const paths = [...SETTINGS_PATHS, ...after.settings.policy.agentDirs];
  const [old, files] = await Promise.all([
    filesAt(engine, app, repo, forkPoint, paths),
    filesAt(engine, app, repo, head, paths),
  ]);
  if (isDeepStrictEqual(old, files)) return;

  const client = app.client(repo.installation);
  const existing = await client.rest.checks.listForRef({
    ...address(repo),
    ref: head,
    check_name: CONFIGURATION_CHECK,
  });
  if (existing.data.check_runs.some((check) => check.app?.slug === app.slug)) return;

  // A fault that the pull request did not bring is not its author's to mend.
  const before = await configurationOf(engine, app, repo, forkPoint);
  const oldFiles = new Map(old.map((file) => [file.path, file]));
  const touched = new Set(
    files.filter((file) => !isDeepStrictEqual(file, oldFiles.get(file.path))).map(({ path }) => path),
  );
  const known = new Set(problemsIn(before).map(({ path, message }) => `${path} ${message}`));
  const problems = problemsIn(after).filter(
    ({ path, message }) => touched.has(path) || !known.has(`${path} ${message}`),
  );
  const changes = audit(before, after);
  const check = configurationCheck(changes, [...problems, ...(await nameClashes(client, changes))]);
  await writeInTurn(bot, { repo, priority: 'progress', subject: `configuration/${head}` }, ({ rest }) =>
    rest.checks.create({ ...address(repo), head_sha: head, ...check }),
  );
}
