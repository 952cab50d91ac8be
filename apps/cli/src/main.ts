import { MusterError } from '@muster/events';
import { program } from './program.ts';
import { printError } from './terminal.ts';

// A reader that has seen enough, such as `head`, must not cost a run its result.
process.stdout.on('error', () => undefined);

try {
  // No option's name has a space, so "- fix this" and "--force is ignored" are tasks.
  await program.parseAsync(process.argv.map((word) => (/^-[^=]*\s/.test(word) ? ` ${word}` : word)));
} catch (error) {
  if (!(error instanceof MusterError)) throw error;
  printError(error.message);
  process.exitCode = 1;
}
