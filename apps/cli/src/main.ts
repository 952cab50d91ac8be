import { MusterError } from '@muster/events';
import { program } from './program.ts';
import { printError } from './terminal.ts';

// A reader that has seen enough, such as `head`, must not cost a run its result.
process.stdout.on('error', () => undefined);

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof MusterError)) throw error;
  printError(error.message);
  process.exitCode = 1;
}
