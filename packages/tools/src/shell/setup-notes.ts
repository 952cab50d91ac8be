import { digest } from '@muster/digest';
import type { SetupReport } from '@muster/events';

export function describeSetupFailure({
  command,
  exitCode,
  output,
}: NonNullable<SetupReport['failure']>): string {
  const { text } = digest(output, { maxTokens: 600 });
  return `Set-up failed, so dependencies may be missing. \`${command}\` exited with ${exitCode}:\n${text}`;
}

export function describeRerun({ status, commands }: SetupReport): string | undefined {
  if (status !== 'installed' && status !== 'cached') return undefined;
  return `[Set-up ran again first, and keeps the lockfile in step with the manifest: ${commands.join('; ')}. Any services were restarted.]`;
}

export const HOW_TO_INSTALL =
  '[To change dependencies, edit the manifest: set-up runs again before your next command. A plain install, such as `npm install`, mends a stale lockfile.]';
