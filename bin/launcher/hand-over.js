import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { isatty } from 'node:tty';

const signals = ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR2'];
const keyboardSignals = ['SIGINT', 'SIGQUIT'];

/**
 * Runs a program in this process's stead: it gets our signals, and we end as it ends.
 * A `tethered` program calls `dieWithLauncher`, so that even SIGKILL reaches it.
 */
export function handOver(program, options, { tethered = false } = {}) {
  const child = spawn(program, options, {
    stdio: ['inherit', 'inherit', 'inherit', ...(tethered ? ['ipc'] : [])],
    env: tethered ? { ...process.env, MUSTER_TETHERED: '1' } : process.env,
  });

  // A terminal sends Ctrl-C to both processes, and a second one would read as "quit at once".
  const atTerminal = [0, 1, 2].some(isatty);
  for (const signal of signals) {
    process.on(signal, () => {
      if (!atTerminal || !keyboardSignals.includes(signal)) child.kill(signal);
    });
  }

  child.on('error', (error) => {
    console.error(`Cannot run ${program}: ${error.message}`);
    process.exit(1);
  });
  child.on('exit', (code, signal) => {
    if (!signal) process.exit(code);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
    // Node ignores some signals, such as SIGPIPE.
    process.exitCode = 128 + constants.signals[signal];
  });
}

export function dieWithLauncher() {
  if (!process.env.MUSTER_TETHERED) return;
  delete process.env.MUSTER_TETHERED;
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.channel?.unref();
}
