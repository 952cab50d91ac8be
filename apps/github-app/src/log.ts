import { messageOf, redactSecrets } from '@muster/events';
import { statusOf } from '@muster/github';
import { type DestinationStream, type Logger, pino } from 'pino';

/** One JSON object a line. Secrets are taken out of the finished line, so no field can carry one. */
export function createLog(level: string, secrets: string[], destination?: DestinationStream): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: { err: describeError },
      hooks: { streamWrite: (line) => redactSecrets(line, secrets) },
    },
    destination,
  );
}

/** Octokit's errors also hold the whole request or webhook, with a repository's text in it. */
function describeError(error: unknown): object {
  const stack = error instanceof Error ? error.stack : undefined;
  return { message: messageOf(error), status: statusOf(error), stack };
}
