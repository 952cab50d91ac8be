const PIP_INSTALL = /(?:^|[\s;&/])pip3? install ([^\n;&|#]+)/g;
/** The same name may be someone else's package on the host's index. */
const OWN_INDEX = /(?:^| )(?:-[if]|--(?:extra-)?index-url|--find-links|--no-index)\b/;
const OPTION_WITH_VALUE =
  /(?:^| )(?:-[rcet]|--(?:requirement|constraint|editable|target|group|upgrade-strategy|\w+-binary)) +\S+/g;
const REQUIREMENT = /^[a-z][\w-]*(?:\[[\w,-]+\])?(?:[<>=!~]=?[\w.*]+,?)*$/i;

/** The packages that a script has pip install by name. Many projects name their test runner nowhere else. */
export function pipPackagesIn(script: string): string[] {
  return [...script.replaceAll('\\\n', ' ').matchAll(PIP_INSTALL)]
    .map(([, words = '']) => words.replaceAll(/["']/g, ''))
    .filter((words) => !OWN_INDEX.test(words))
    .flatMap((words) => words.replaceAll(OPTION_WITH_VALUE, '').split(/\s+/))
    .filter((word) => REQUIREMENT.test(word) && word !== 'pip');
}
