import { posix } from 'node:path';
import { z } from 'zod';
import { scriptsRunBy } from './scripts.ts';

const packageSchema = z.looseObject({ scripts: z.record(z.string(), z.string()).catch({}) });
type Package = z.infer<typeof packageSchema>;

const PACKAGE_SETTINGS =
  /^(?:jest|mocha|ava|tap|vitest|c8|nyc|xo|standard|eslintConfig|eslintIgnore|prettier|stylelint|babel|wireit|workspaces|config)$/;
const CHECK_SECTION =
  /^\[+(?:tool[.:])?(?:pytest|mypy|ruff|flake8|pycodestyle|pylint|pyright|black|isort|coverage|tox|ty|poe|hatch\.envs|pdm\.scripts|(?:workspace\.)?lints|test|profile\.test)\b/;
const CHECK_LINE =
  /skip|exclude|<includes?>|ignore_?Failures|testFailureIgnore|failOn|onlyIf|enabled *=|Werror|NoWarn|WarningsAsErrors|IsTestProject|Compile Remove|add_test|enable_testing|\b(?:auto|doc)?tests? *=|harness *=|(?:default-)?members *=|<module>|[tT]estSourceDirectory|"(?:test|lint)[\w:-]*":/i;
const MANIFEST =
  /^(?:package\.json|composer\.json|pyproject\.toml|setup\.cfg|Cargo\.toml|pom\.xml|build\.gradle(?:\.kts)?|CMakeLists\.txt|Directory\.Build\.props|.*\.csproj)$/;

/** A file that holds both dependencies, which a fix may change, and check settings, which it may not. */
export function isManifest(path: string): boolean {
  return MANIFEST.test(posix.basename(path));
}

/** The part of a manifest that decides what the command checks. */
export function checkSettingsIn(path: string, text: string, command: string): string {
  if (posix.basename(path) === 'package.json') {
    const manifest = readPackage(text);
    const settings = Object.entries(manifest).filter(([key]) => PACKAGE_SETTINGS.test(key));
    const scripts = [...scriptsRunBy(`${command}\ninstall\nprepare`, manifest.scripts)];
    return [...settings, ...scripts]
      .map((entry) => JSON.stringify(entry))
      .sort()
      .join('\n');
  }
  let isInCheckSection = false;
  const lines = text.split('\n').filter((line) => {
    if (line.startsWith('[')) isInCheckSection = CHECK_SECTION.test(line);
    // A dependency's name may hold any word.
    return isInCheckSection || (CHECK_LINE.test(line) && !/\d\.\d/.test(line));
  });
  return lines
    .map((line) => line.trim())
    .filter(Boolean)
    .join('\n');
}

/** A manifest that does not parse has no scripts, which differs from any that it had. */
export function readPackage(text: string): Package {
  try {
    return packageSchema.parse(JSON.parse(text.replace(/^\uFEFF/, '')));
  } catch {
    return { scripts: {} };
  }
}
