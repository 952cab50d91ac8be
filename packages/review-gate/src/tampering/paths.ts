function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'));
}

const TEST = anyOf(
  /(?:^|\/)(?:[Tt]ests?|specs?|__tests__|e2e|cypress|features(?=\/.*\.feature$)|[\w.]+[.-][Tt]ests?|(?:android|integration|common|jvm)Test)\//,
  /(?:^|\/)(?:test|tests|spec)\.\w+$|(?:^|\/)test[_-][^/]*(?<!\.md)$/,
  /[._-](?:tests?|spec|cy|test-d)\.\w+$|\.(?:bats|feature|t)$/,
  /(?:Tests?|Spec|IT)\.(?:java|kt|scala|groovy|cs|fs|php|swift|m)$/,
);

const EXPECTED_OUTPUT = anyOf(
  /(?:^|\/)(?:__snapshots__|__fixtures__|snapshots|fixtures?|test-?data|test_data|goldens?|cassettes)\//,
  /\.(?:snap|snapshot|golden|ambr|expected)$|\.(?:approved|verified)\.\w+$/,
);

/** Files that a test runner, linter or type checker reads just because they are there. */
const CHECK_SETTINGS = anyOf(
  /(?:^|\/)(?:jest|vitest|vite|playwright|cypress|karma|ava|wdio|eslint|oxlint|prettier|stylelint|babel)\.(?:config|conf|workspace|setup)\.[\w.]+$/,
  /(?:^|\/)\.(?:mocha|eslint|oxlint|oxfmt|prettier|stylelint|nyc|c8|tap|babel|coverage|pylint|shellcheck|npm|yarn|markdownlint)(?:rc|ignore)[\w.]*$/,
  /(?:^|\/)(?:[tj]sconfig[\w.-]*|biome|deno|pyrightconfig|knip|nx|turbo|jasmine)\.jsonc?$|(?:^|\/)bunfig\.toml$|(?:^|\/)setupTests\.\w+$|(?:^|\/)__mocks__\//,
  /(?:^|\/)(?:(?:conftest|noxfile|sitecustomize|usercustomize|pytest|unittest)\.py|\.?(?:pytest|tox|mypy)\.(?:ini|toml)|\.?ruff\.toml|\.flake8|pylintrc)$/,
  /(?:^|\/)(?:\.golangci\.\w+|staticcheck\.conf|\.?(?:clippy|rustfmt|nextest)\.toml|\.cargo\/config(?:\.toml)?|\.clang-(?:tidy|format))$/,
  /(?:^|\/)(?:\.rspec|\.rubocop[\w-]*\.yml|(?:phpunit|phpstan[\w-]*|psalm[\w-]*|phpcs)\.(?:xml|neon)(?:\.dist)?|\.swiftlint\.yml|analysis_options\.yaml)$/,
  /(?:^|\/)(?:(?:checkstyle|spotbugs|detekt|testng)[\w-]*\.(?:xml|yml)|junit-platform\.properties|\.mvn\/\w+\.config|[\w.-]*\.runsettings)$/,
  /(?:^|\/)(?:\.editorconfig|\.pre-commit-config\.yaml|\.?codecov\.yml|\.gitlab-ci\.yml|\.circleci\/config\.yml|\.github\/workflows\/[^/]+)$/,
  /(?:^|\/)node_modules\//,
);

const PROSE_OR_LOCKFILE = /\.(?:md|mdx|rst|adoc|lock|sum)$|-lock\.(?:json|yaml)$/;

export function isTest(path: string): boolean {
  return (
    TEST.test(path) &&
    !/(?:^|\/)(?:README[^/]*|package\.json|[\w-]*requirements[\w-]*\.txt)$|lock(?:\.json|\.yaml)?$/.test(path)
  );
}

export function isExpectedOutput(path: string): boolean {
  return EXPECTED_OUTPUT.test(path);
}

export function isCheckSettings(path: string): boolean {
  return CHECK_SETTINGS.test(path);
}

export function isCode(path: string): boolean {
  return !PROSE_OR_LOCKFILE.test(path);
}
