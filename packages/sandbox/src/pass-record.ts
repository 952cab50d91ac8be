import { hash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { hostname, uptime } from 'node:os';
import { dirname, join } from 'node:path';
import { searchPath } from './paths.ts';

export interface PassRecord {
  /** Whether the check has passed since this machine started, and since a program on its PATH came or went. */
  stands: boolean;
  save(passed: boolean): void;
}

/** For an early warning that is slow to check. It never stands in for a guard. */
export function passRecord(home: string, env: NodeJS.ProcessEnv, check: unknown): PassRecord {
  const file = join(home, 'passed', hash('sha256', JSON.stringify(check)).slice(0, 24));
  const bootMinute = Math.round((Date.now() / 1000 - uptime()) / 60);
  const programs = searchPath(env).map((folder) => [folder, statSync(folder).mtimeMs]);
  const machine = JSON.stringify([hostname(), bootMinute, process.getuid?.(), programs]);
  return {
    stands: existsSync(file) && readFileSync(file, 'utf8') === machine,
    save(passed) {
      mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(file, passed ? machine : '');
    },
  };
}
