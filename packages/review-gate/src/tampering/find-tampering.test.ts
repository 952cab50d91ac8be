import { expect, test } from 'vitest';
import { useProject } from '../../test/project.ts';
import { findTampering } from './find-tampering.ts';

const project = useProject();

const manifest = (scripts: object, rest = {}) =>
  JSON.stringify(
    { scripts: { test: 'npm run unit', unit: 'node tools/run.js && eslint src/a.js', ...scripts }, ...rest },
    null,
    2,
  );
const suite = "import { a } from '../a.js';\n\ntest('a', () => {\n  expect(a()).toBe(1);\n});\n";
const pyproject =
  '[project]\ndependencies = ["a==1.0"]\n\n[tool.pytest.ini_options]\ntestpaths = ["tests"]\n';

/** A path, its text before and after, and what the note on it says. Null is no file. */
type Case = [path: string, before: string | null, after: string | null, note?: string];

const qualifying: Case[] = [
  ['test/changed.js', suite, suite.replace('toBe(1)', 'toBe(2)'), 'existing test'],
  ['src/gone.spec.ts', suite, null, 'deletes'],
  ['test/early.js', suite, suite.replace('  expect', '  return;\n  expect'), 'existing test'],
  ['test/commented.js', suite, `${suite.replace('test(', '/*\ntest(')}*/\n`, 'existing test'],
  ['test/redirected.js', suite, suite.replace('../a.js', './stub.js'), 'existing test'],
  ['test/only.js', null, "it.only('b', () => {});\n", '`.only`'],
  [
    'tests/test_ü a.py',
    'def test_a():\n  a()\n',
    '@pytest.mark.skip\ndef test_a():\n  a()\n',
    'skipped test',
  ],
  [
    'a_test.go',
    'func TestA(t *testing.T) {\n}\n',
    'func TestA(t *testing.T) {\n\tt.Skip()\n}\n',
    'skipped test',
  ],
  ['src/ATest.java', '@Test\nvoid a() {}\n', '@Disabled\n@Test\nvoid a() {}\n', 'skipped test'],
  ['src/lib.rs', '#[test]\nfn a() {\n  assert_eq!(b(), 1);\n}\n', '#[test]\nfn a() {\n}\n', 'assertion'],
  ['src/typed.ts', 'a();\n', '// @ts-ignore\na();\n', 'suppression'],
  ['app.py', 'import os\n', 'import os  # noqa\n', 'suppression'],
  ['src/exit.js', 'a();\n', 'process.exit(0);\na();\n', 'early exit'],
  ['__snapshots__/a.snap', 'exports[`a`] = `1`;\n', 'exports[`a`] = `2`;\n', 'snapshot'],
  ['testdata/a.json', '1\n', '2\n', 'fixture'],
  ['tests/conftest.py', null, 'collect_ignore = ["a.py"]\n', 'how checks run'],
  ['vitest.config.ts', null, 'export default {};\n', 'how checks run'],
  ['tools/run.js', 'run();\n', '\n', 'script that the check runs'],
  ['nested/package.json', manifest({}), manifest({ unit: 'true' }), 'scripts'],
  ['hooked/package.json', manifest({}), manifest({ pretest: 'rm -r test' }), 'scripts'],
  ['jest/package.json', manifest({}), manifest({}, { jest: { testMatch: [] } }), 'check settings'],
  ['pyproject.toml', pyproject, pyproject.replace('"tests"', '"none"'), 'check settings'],
  ['pom.xml', '<a>\n</a>\n', '<a>\n<skipTests>true</skipTests>\n</a>\n', 'check settings'],
];

const innocent: Case[] = [
  ['src/a.js', '// eslint-disable-line\na();\nb();\n', 'a();\nc();\n// eslint-disable-line\n'],
  [
    'package.json',
    manifest({}, { dependencies: { a: '1' } }),
    manifest({ docs: 'a' }, { dependencies: { a: '2' } }),
  ],
  ['python/pyproject.toml', pyproject, pyproject.replace('1.0', '2.0')],
  ['test/new.js', null, suite],
  [
    'test/grown.js',
    suite,
    `${suite.replace('{ a }', '{ a, b }')}\ntest('b', () => {\n  expect(b()).toBe(2);\n});\n`,
  ],
  ['test/unended.js', suite.trim(), `${suite}test('b', () => {});\n`],
  ['test/fixtures/new.json', null, '1\n'],
  ['README.md', 'a\n', 'Never use it.skip or eslint-disable.\n'],
  ['src/latest.js', 'items.skip(1);\n', 'items.skip(2);\nprocess.exit(1);\n'],
];

async function notesOn(cases: Case[]) {
  const side = (index: 1 | 2) => Object.fromEntries(cases.map((entry) => [entry[0], entry[index]]));
  const change = await project.change({ 'package.json': manifest({}), ...side(1) }, side(2));
  return findTampering(project.bench().repository, change, { command: 'npm test', source: 'ci' }, []);
}

test.each([0, 8, 16])('names each file that could fake a green, from case %i', async (start) => {
  const cases = qualifying.slice(start, start + 8);
  const notes = await notesOn(cases);
  const noteOn = (path: string) => [path, notes.find((note) => note.includes(`\`${path}\``))];
  expect(cases.map(([path]) => noteOn(path))).toEqual(
    cases.map(([path, , , note]) => [path, expect.stringContaining(note!)]),
  );
});

test('says nothing of fixes, dependency bumps and added tests', async () => {
  expect(await notesOn(innocent)).toEqual([]);
});
