import { posix } from 'node:path';

const INTERPRETER =
  /^(?:node|tsx|ts-node|bun|deno|bash|sh|zsh|source|\.|python[\d.]*|ruby|perl|php|pwsh|npx|uv|poetry|run|exec|env|time|xvfb-run)$/;
/** With these, an interpreter's argument is a file to be checked or a module's name. */
const CHECKS_ITS_ARGUMENT = /^(?:--check|-n|-l|-m)$/;

const TASK_FILES: [program: RegExp, file: RegExp][] = [
  [/\bmake\b/, /(?:^|\/)(?:GNUm|[Mm])akefile$|\.mk$/],
  [/\bjust\b/, /(?:^|\/)\.?[Jj]ustfile$/],
  [/\btask\b/, /(?:^|\/)Taskfile\.ya?ml$/],
  [/\brake\b/, /(?:^|\/)Rakefile$|\.rake$/],
];

export function namesFile(command: string, path: string): boolean {
  return simpleCommands(command)
    .flat()
    .some((word) => spells(word, path));
}

/** Whether the command runs the file, as opposed to reading it as a linter would. */
export function runsFile(command: string, path: string): boolean {
  if (TASK_FILES.some(([program, file]) => program.test(command) && file.test(path))) return true;
  return simpleCommands(command).some((words) => {
    const program = words.findIndex((word) => !INTERPRETER.test(word) && !/^-|^\w+=/.test(word));
    if (program < 0 || words.slice(0, program).some((word) => CHECKS_ITS_ARGUMENT.test(word))) return false;
    return spells(words[program] ?? '', path);
  });
}

/** The package scripts that a command starts, directly or through one another. */
export function scriptsRunBy(command: string, scripts: Record<string, string>): Map<string, string> {
  const reached = new Map<string, string>();
  const texts = [command];
  for (const text of texts) {
    const words = simpleCommands(text)
      .flat()
      .map((word) => word.replace(/^npm:/, '').replace(/^t$/, 'test'));
    for (const [name, script] of Object.entries(scripts)) {
      const isStarted = (word: string): boolean =>
        [word, `pre${word}`, `post${word}`].includes(name) ||
        (/.:\*+$/.test(word) && name.startsWith(word.replace(/\*+$/, '')));
      if (reached.has(name) || !words.some(isStarted)) continue;
      reached.set(name, script);
      texts.push(script);
    }
  }
  return reached;
}

function simpleCommands(command: string): string[][] {
  return command.split(/[\n;&|()]/).map((simple) => simple.match(/[^\s"']+/g) ?? []);
}

/** The command may have changed folder first, leave out `.js`, or name one test in the file. */
function spells(word: string, path: string): boolean {
  const named = posix.normalize(word.replace(/::.*/, '')).replace(/^(?:\.\.\/)+/, '');
  if (!/[./]/.test(word)) return false;
  return [path, path.replace(/\.js$/, '')].some(
    (file) => `/${file}`.endsWith(`/${named}`) || named.endsWith(`/${file}`),
  );
}
