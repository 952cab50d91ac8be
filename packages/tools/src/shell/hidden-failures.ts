import { type Command, forEachChild, parse, type SyntaxNode } from 'unbash';

/** Their failure says nothing about the code, or they work on the shell itself. */
const CHORES = new Set(
  `ls cat tee head tail grep egrep rg find sed awk sort wc stat file diff git pwd which type command test [ echo printf
  true false : yes seq sleep mkdir rm cp mv touch kill pkill wait cd pushd popd export set shopt unset source . eval exec
  exit return break continue shift local declare readonly read trap alias ulimit umask`.split(/\s+/),
);

/** All on the script's first line, so that its errors keep their line numbers. 141 is a closed pipe. */
const PRELUDE = [
  '_failures=$(mktemp)',
  '_watch() { "$@" || { local code=$?; [ $code = 141 ] || echo "$code $1 ${2-}" >>"$_failures"; return $code; }; }',
  // A viewer that left early would cut the command off before it had an outcome.
  '_drain() { local code=0; "$@" || code=$?; head -c 16777216 >/dev/null; return $code; }',
  `trap 'if [ $? = 0 ] && read -r code name <"$_failures"; then echo "[$name exited with $code]"; exit $code; fi' EXIT`,
].join('; ');

/**
 * The same script, but ending with the exit code of a failure that it would have hidden, as `npm test | head` and
 * `npm test; echo done` do. Its own flow is unchanged.
 */
export function showingFailures(script: string): string {
  const parsed = parse(script);
  const [first, ...others] = parsed.commands;
  if (parsed.errors?.length || !first || (others.length === 0 && hidesNothing(first.command))) return script;

  const marks = [...marksIn(parsed)];
  if (marks.length === 0) return script;
  const marked = marks
    .toSorted((one, other) => other.at - one.at)
    .reduce((text, { at, wrapper }) => `${text.slice(0, at)}${wrapper} ${text.slice(at)}`, script);
  return `${PRELUDE}; ${marked}`;
}

function hidesNothing(node: SyntaxNode): boolean {
  if (node.type !== 'AndOr') return node.type === 'Command';
  return !node.operators.includes('||') && node.commands.every(hidesNothing);
}

function* marksIn(node: SyntaxNode): Generator<{ at: number; wrapper: '_watch' | '_drain' }> {
  if (node.type === 'Command') {
    if (node.name && !isChore(node)) yield { at: node.name.pos, wrapper: '_watch' };
    return;
  }
  if (expectsFailure(node)) return;

  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => void children.push(child));
  const marks = children.map((child) => [...marksIn(child)]);
  for (const [index, child] of children.entries()) {
    const isAfterWatched = marks.slice(0, index).some(({ length }) => length > 0);
    if (
      node.type === 'Pipeline' &&
      isAfterWatched &&
      child.type === 'Command' &&
      child.name &&
      isChore(child)
    )
      yield { at: child.name.pos, wrapper: '_drain' };
    // In `python3 x || python x`, the second stands in for the first.
    const hasFallback = node.type === 'AndOr' && node.operators[index] === '||' && marks[index + 1]?.length;
    if (!hasFallback) yield* marks[index] ?? [];
  }
}

function isChore({ name }: Command): boolean {
  return CHORES.has(name?.value ?? '');
}

/** A server in the background is killed, a wait loop fails until it does not, and a word is not a step. */
function expectsFailure(node: SyntaxNode): boolean {
  if (node.type === 'Statement') return node.background === true;
  if (node.type === 'Pipeline') return node.prefixes.some(({ type }) => type === 'Negation');
  return ['While', 'Word', 'HereDoc'].includes(node.type);
}
