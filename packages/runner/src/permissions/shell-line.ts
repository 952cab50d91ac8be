import { posix } from 'node:path';
import {
  type Command,
  type CommandArgument,
  forEachChild,
  parse,
  type Redirect,
  type SyntaxNode,
} from 'unbash';

/** Everything that a command line would do, as far as its text shows. */
export interface ShellLine {
  /** Each simple command, redirection and other step with an effect, without its quotes. */
  steps: string[];
  /** Other readings of those commands: without the folder, wrapper or leading options. */
  readings: string[];
  /** The known start of each command whose rest is decided only when it runs. */
  openings: string[];
  /** Text that could not be parsed. */
  unreadable: string[];
  /** Words that may be paths. */
  operands: string[];
  written: string[];
  /** The line itself, and each script that it gives to a shell. */
  scripts: number;
}

const MAX_SCRIPTS = 32;
const MAX_READINGS = 16;

const SHELLS = new Set(['sh', 'bash', 'dash', 'zsh', 'ksh', 'ash', 'fish', 'su']);
const EVALUATORS = new Set(['eval', 'trap', 'watch', 'alias']);
const WRAPPERS = new Set(
  'builtin busybox chroot command doas env exec flock ionice nice nohup npx parallel setsid stdbuf strace sudo time timeout watch xargs'.split(
    ' ',
  ),
);
/** Their first operand is a pattern or a script, unless an option gives one. */
const FILTERS = new Set(['grep', 'egrep', 'rg', 'sed', 'awk', 'jq', 'yq']);
const HARMLESS_TARGET = /^\/dev\/(null|stdout|stderr)$/;
const FIXED_PARTS = new Set([
  'Word',
  'Assignment',
  'Literal',
  'SingleQuoted',
  'DoubleQuoted',
  'AnsiCQuoted',
  'Glob',
]);

export function parseShellLine(source: string): ShellLine {
  const line: ShellLine = {
    steps: [],
    readings: [],
    openings: [],
    unreadable: [],
    operands: [],
    written: [],
    scripts: 0,
  };
  addScript(line, source);
  return line;
}

function addScript(line: ShellLine, source: string): void {
  line.scripts++;
  let isReadable = line.scripts <= MAX_SCRIPTS;
  const visit = (node: SyntaxNode): void => {
    // One broken script is searched for denied commands. Going on into each broken substitution would be quadratic.
    if (node.type === 'Script' && !isReadable) return;
    if (node.type === 'Script' && node.errors?.length) isReadable = false;
    else if (node.type === 'CommandExpansion' && !node.script) isReadable = false;
    else if (node.type === 'Command') addCommand(line, node);
    else if (node.type === 'Redirect') addRedirect(line, node);
    else if (mayRunHiddenCode(node)) line.steps.push(source.slice(node.pos, node.end).split('\n')[0] ?? '');
    forEachChild(node, visit);
  };

  if (isReadable) visit(parse(source));
  if (!isReadable) line.unreadable.push(source);
}

function addCommand(line: ShellLine, command: Command): void {
  const assignments = command.prefix.filter((item) => item.type === 'Assignment').map(valueOf);
  const nodes = command.name ? [command.name, ...command.args] : [];
  const words = nodes.map(valueOf);
  const [name = '', ...operands] = words;
  // A program called "git status" is not git.
  const spelled = /\s/.test(name) ? [JSON.stringify(name), ...operands] : words;
  if (assignments.length + words.length > 0) line.steps.push([...assignments, ...spelled].join(' '));
  line.operands.push(...assignments, ...pathOperands(posix.basename(name), operands));

  for (const start of programPositions(words)) {
    addReadings(line, nodes.slice(start));
    addInnerScript(line, words.slice(start), command);
  }
}

/** Which of a wrapper's options take a value is not known, so several words may be the program that it runs. */
function programPositions(words: string[]): number[] {
  const programs = words.map((word) => posix.basename(word));
  if (programs[0] === 'find') {
    const isProgram = (index: number): boolean =>
      index === 0 || /^-(exec|ok)(dir)?$/.test(words[index - 1] ?? '');
    return [...words.keys()].filter(isProgram).slice(0, MAX_READINGS);
  }

  const positions: number[] = [];
  for (const [index, word] of words.entries()) {
    if (index > 0 && /^(-|\d|\w+=)/.test(word)) continue;
    positions.push(index);
    const mayBeValue = /^(-|flock$|chroot$)/.test(programs[index - 1] ?? '');
    if (positions.length === MAX_READINGS || !(mayBeValue || WRAPPERS.has(programs[index] ?? ''))) break;
  }
  return positions;
}

function addReadings(line: ShellLine, nodes: CommandArgument[]): void {
  const [name = '', ...operands] = nodes.map(valueOf);
  const program = posix.basename(name);
  // `git -C folder push` is also `git push`.
  const skips = operands[0]?.startsWith('-') ? Math.min(operands.length, MAX_READINGS) : 1;
  for (let skipped = 0; skipped < skips; skipped++)
    line.readings.push([program, ...operands.slice(skipped)].join(' '));

  const unknown = /[*?]|\[.*\]/.test(name) ? 0 : nodes.findIndex((node) => !isFixed(node));
  if (unknown === 0) line.openings.push('');
  if (unknown > 0) line.openings.push([program, ...operands.slice(0, unknown - 1), ''].join(' '));
}

function addInnerScript(line: ShellLine, [name = '', ...operands]: string[], command: Command): void {
  const program = posix.basename(name);
  if (EVALUATORS.has(program)) addScript(line, operands.join(' '));
  if (program === 'env' && operands.some((word) => /^(-\w*S|--split)/.test(word))) line.openings.push('');
  if (!SHELLS.has(program)) return;

  const option = operands.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word));
  const script = option === -1 ? undefined : operands.slice(option + 1).find((word) => !word.startsWith('-'));
  if (script !== undefined) addScript(line, script);
  // With no script named, a shell runs its input.
  else if (operands.every((word) => /^-(?!-[hv])/.test(word))) line.openings.push('');
  if (script !== undefined && !command.args.every(isFixed)) line.openings.push('');
}

function addRedirect(line: ShellLine, { operator, target }: Redirect): void {
  const path = target?.value ?? '';
  const isDescriptor = operator.endsWith('&') && /^(\d+-?|-)$/.test(path);
  if (isDescriptor || HARMLESS_TARGET.test(path)) return;
  line.steps.push(`${operator} ${path}`);
  line.operands.push(path);
  if (operator !== '<') line.written.push(path);
}

/** Bash evaluates text as code in arithmetic, subscripts and some expansions, and a loop can set `PATH`. */
function mayRunHiddenCode(node: SyntaxNode): boolean {
  if (node.type === 'For' || node.type === 'Select') return /[A-Z]/.test(node.name.value);
  if (node.type !== 'ParameterExpansion')
    return /^(Arithmetic(Expansion|Command|For)|TestCommand|Coproc)$/.test(node.type);
  const isEvaluated = ['@', ':', '=', ':='].includes(node.operation?.operator ?? '');
  return isEvaluated || node.prefix === '!' || node.index !== undefined;
}

function pathOperands(program: string, operands: string[]): string[] {
  const hasPatternOption = operands.some((word) =>
    /^-([a-zA-Z]*[ef]|-(regexp|file|expression|from-file))/.test(word),
  );
  const pattern =
    FILTERS.has(program) && !hasPatternOption ? operands.findIndex((word) => !word.startsWith('-')) : -1;
  return operands.filter((word, index) => index !== pattern && !word.startsWith('--exclude'));
}

function isFixed(node: SyntaxNode): boolean {
  let fixed = FIXED_PARTS.has(node.type);
  if (fixed) forEachChild(node, (child) => (fixed &&= isFixed(child)));
  return fixed;
}

function valueOf(node: CommandArgument): string {
  return node.type === 'Word' ? node.value : node.text.replace(/["']/g, '');
}
