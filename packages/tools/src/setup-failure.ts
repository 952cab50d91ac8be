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
