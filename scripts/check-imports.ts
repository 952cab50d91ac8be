// `node scripts/check-imports.ts [root]`: fails when an import points the wrong way.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { parseSync, Visitor } from 'oxc-parser';

/** What each workspace builds on. It may also import whatever those do, and `events`. */
const layers: Record<string, string[]> = {
  events: [],
  registry: [],
  budget: [],
  sandbox: [],
  digest: [],
  models: ['budget'],
  workspace: ['sandbox'],
  runner: ['registry', 'models'],
  tools: ['runner', 'workspace', 'digest'],
  'review-gate': ['workspace', 'digest'],
  'team-planner': ['registry', 'budget'],
  store: ['budget'],
  lifecycle: ['tools', 'review-gate', 'team-planner', 'store'],
  engine: ['lifecycle'],
  github: ['engine'],
  dashboard: ['github'],
  'github-app': ['dashboard'],
  cli: ['github-app'],
};

const root = resolve(process.argv[2] ?? '.');
const files = globSync('{apps,packages}/*/src/**/*.{ts,tsx}', { cwd: root }).sort();
const problems =
  files.length === 0 ? [`There are no source files under ${root}.`] : files.flatMap(problemsIn);

if (problems.length > 0) {
  console.error(problems.join('\n'));
  process.exitCode = 1;
} else {
  console.log(`The imports of ${files.length} files point one way.`);
}

function problemsIn(file: string): string[] {
  const [group = '', workspace = ''] = file.split('/');
  if (!(workspace in layers)) return [`${file}: add ${workspace} to the layers in scripts/check-imports.ts.`];
  // A test may use real parts from any layer.
  if (/\.test\.tsx?$/.test(file)) return [];

  const allowed = new Set(['events', ...layersBelow(workspace)]);
  return importsOf(file).flatMap((specifier) => {
    if (specifier.startsWith('.')) {
      const staysInside = join(dirname(file), specifier).startsWith(`${group}/${workspace}/`);
      return staysInside
        ? []
        : [`${file}: ${specifier} is outside ${workspace}. Import a package by its name.`];
    }
    const [scope, name = ''] = specifier.split('/');
    return scope !== '@muster' || allowed.has(name)
      ? []
      : [`${file}: ${workspace} may not import ${specifier}.`];
  });
}

function layersBelow(workspace: string): string[] {
  return (layers[workspace] ?? []).flatMap((layer) => [layer, ...layersBelow(layer)]);
}

function importsOf(file: string): string[] {
  const specifiers: string[] = [];
  function note({ source }: { source: object | null }): void {
    if (source && 'value' in source) specifiers.push(String(source.value));
  }

  new Visitor({
    ImportDeclaration: note,
    ImportExpression: note,
    TSImportType: note,
    ExportAllDeclaration: note,
    ExportNamedDeclaration: note,
  }).visit(parseSync(file, readFileSync(join(root, file), 'utf8')).program);
  return specifiers;
}
