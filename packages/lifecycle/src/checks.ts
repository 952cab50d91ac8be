import type { Call, Check, RunState } from '@muster/events';

const MOST_OF_A_KIND = 3;
/** Such a command can go from red to green because of an edit and say nothing of whether the code works. */
const ONLY_LOOKS =
  /^\s*(?:cd \S+ && )?!?\s*(?:ls|cat|grep|rg|find|git|test|\[+|sed|awk|head|tail|echo|which|diff|wc|stat|true|exit)(?:\s|$)/;

/** The commands that could prove a run's change, most trusted first. */
export function checksFor({ spec, start, calls, change, diagnosis }: RunState): Check[] {
  const commands = calls.filter(
    (call) => call.result?.exitCode !== undefined && !ONLY_LOOKS.test(commandOf(call)),
  );
  const passedAtEnd = commands.filter((call) => call.patch === change?.patch && call.result?.exitCode === 0);
  const wasSeenToPass = (call: Call): boolean =>
    passedAtEnd.some((other) => commandOf(other) === commandOf(call));
  const failedFirst = commands
    .filter((call) => call.patch === '' && call.result?.exitCode !== 0 && !followsAnEdit(calls, call))
    .toReversed()
    .toSorted((first, second) => Number(wasSeenToPass(second)) - Number(wasSeenToPass(first)));

  const checks: Check[] = [
    ...(diagnosis ? [diagnosis.check] : []),
    ...(start?.checks ?? []),
    ...spec.policy.project.verify.map((command): Check => ({ command, source: 'settings' })),
    ...failedFirst.slice(0, MOST_OF_A_KIND).map((call): Check => {
      return { command: commandOf(call), source: 'failed-first', failure: call.result?.output };
    }),
    ...commands
      .filter((call) => call.result?.exitCode === 0 && (call.patch !== '' || followsAnEdit(calls, call)))
      .toReversed()
      .slice(0, MOST_OF_A_KIND)
      .map((call): Check => ({ command: commandOf(call), source: 'agent' })),
  ];
  return checks.filter(
    (check, index) => checks.findIndex(({ command }) => command === check.command) === index,
  );
}

function commandOf(call: Call): string {
  return call.target ?? '';
}

/** `patch` is as of the start of a step, so it misses an edit earlier in the same one. */
function followsAnEdit(calls: Call[], call: Call): boolean {
  return calls.slice(0, calls.indexOf(call)).some((other) => other.result?.diff !== undefined);
}
