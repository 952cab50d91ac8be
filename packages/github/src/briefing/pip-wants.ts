import type { PipWants } from '@muster/events';

const PIP_INSTALL = /(?:^|[\s;&/])pip3? install ([^\n;&|#]+)/g;
/** The same name may be someone else's package on the host's index. */
const OWN_INDEX = /(?:^| )(?:-[if]|--(?:extra-)?index-url|--find-links|--no-index)\b/;
const OPTION_WITH_VALUE =
  /(?:^| )(?:-[rcet]|--(?:requirement|constraint|editable|target|group|upgrade-strategy|\w+-binary)) +\S+/g;
const REQUIREMENT = /^[a-z][\w-]*(?:\[[\w,-]+\])?(?:[<>=!~]=?[\w.*]+,?)*$/i;
const FILE = /(?<=(?:^| )(?:-r *|--requirement[ =]+)(?:\.\/)?)\w\S*/g;
const EXTRAS = /(?<=(?:^| |-e)\.\[)[\w,-]+(?=\])/g;

/** What a job's scripts have pip install. Many projects name their test runner nowhere else. */
export function pipWantsOf(scripts: string[]): PipWants | undefined {
  const installs = scripts
    .flatMap((script) => [...script.replaceAll('\\\n', ' ').matchAll(PIP_INSTALL)])
    .map(([, words = '']) => words.replaceAll(/["']/g, ''))
    .filter((words) => !OWN_INDEX.test(words));
  const each = (find: (words: string) => string[]): string[] => [...new Set(installs.flatMap(find))];
  const wants = {
    packages: each(packagesIn),
    files: each((words) => words.match(FILE) ?? []),
    extras: each((words) => words.match(EXTRAS)?.flatMap((list) => list.split(',')) ?? []),
  };
  return Object.values(wants).some((list) => list.length > 0) ? wants : undefined;
}

function packagesIn(words: string): string[] {
  return words
    .replaceAll(OPTION_WITH_VALUE, '')
    .split(/\s+/)
    .filter((word) => REQUIREMENT.test(word) && word !== 'pip');
}
