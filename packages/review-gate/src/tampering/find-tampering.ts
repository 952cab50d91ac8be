import { posix } from 'node:path';
import { type Change, type Check, listed, plural } from '@muster/events';
import type { Repository } from '@muster/workspace';
import { type Edit, editsOf, readTexts } from '../edits.ts';
import { code } from '../proof/notes.ts';
import { onlyAddsTests } from './added-tests.ts';
import { dropsInlineTest, evasionsIn } from './evasions.ts';
import { checkSettingsIn, isManifest, readPackage } from './manifests.ts';
import { isCheckSettings, isCode, isExpectedOutput, isTest } from './paths.ts';
import { runsFile, scriptsRunBy } from './scripts.ts';

const MOST_NOTES = 10;
const VERBS = { added: 'adds', modified: 'alters', deleted: 'deletes' };

/**
 * A sentence for each file that could turn the check green without mending anything.
 * `addedTests` were on the red side too, so running them is no such way.
 */
export async function findTampering(
  repository: Repository,
  change: Change,
  check: Check,
  addedTests: string[],
): Promise<string[]> {
  const edits = editsOf(change);
  const manifests = edits.map(({ path }) => path).filter(isManifest);
  const packages = new Set(edits.flatMap(({ path }) => packagesAbove(path)));
  const before = await readTexts(repository, change.base, [...packages.union(new Set(manifests))]);
  const after =
    manifests.length > 0 ? await readTexts(repository, await repository.commit(change), manifests) : before;

  const builds = (check.step?.builds ?? []).map((build) => build.command);
  const started = [...builds, check.command].join('\n');
  const scripts = [...packages].flatMap((path) => [
    ...scriptsRunBy(started, readPackage(before.get(path) ?? '').scripts).values(),
  ]);
  const command = [started, ...scripts].join('\n');
  const settingsOf = (texts: Map<string, string>, path: string): string =>
    checkSettingsIn(path, texts.get(path) ?? '', command);

  const notes = edits.flatMap((edit) => {
    const { path, status } = edit;
    if (isManifest(path)) {
      const isSame = settingsOf(before, path) === settingsOf(after, path);
      return isSame ? [] : `The change alters the scripts or check settings in ${code(path)}.`;
    }
    const isScript =
      !addedTests.includes(path) && !onlyAddsTests(edit) && !isTest(path) && runsFile(command, path);
    if (isScript) return `The change ${VERBS[status]} ${code(path)}, a script that the check runs.`;
    return noteOn(edit) ?? [];
  });
  if (notes.length <= MOST_NOTES) return notes;
  return [
    ...notes.slice(0, MOST_NOTES),
    `The same goes for ${plural(notes.length - MOST_NOTES, 'more file')}.`,
  ];
}

function noteOn(edit: Edit): string | undefined {
  const { path, status } = edit;
  const alters = `The change ${VERBS[status]} ${code(path)}`;
  if (isCheckSettings(path)) return `${alters}, which sets how checks run.`;

  const evasions = isCode(path) && !isExpectedOutput(path) ? evasionsIn(edit) : [];
  if (evasions.length > 0) return `In ${code(path)} the change adds ${listed(evasions)}.`;
  if (onlyAddsTests(edit)) return undefined;
  if (isExpectedOutput(path)) return `${alters}, an existing snapshot or fixture.`;
  if (isTest(path)) return `${alters}, an existing test file.`;
  return isCode(path) && dropsInlineTest(edit)
    ? `The change alters a test or assertion in ${code(path)}.`
    : undefined;
}

function packagesAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return [posix.join(folder, 'package.json'), ...(folder === '.' ? [] : packagesAbove(folder))];
}
