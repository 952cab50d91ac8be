import { MusterError } from '@muster/events';
import { createSandbox, passRecord, type Sandbox, selfTest, unconfinedSandbox } from '@muster/sandbox';
import type { Operator } from './configuration.ts';

export type ConfirmCommand = (script: string, problem: string) => Promise<boolean>;

interface ChosenSandbox {
  sandbox: Sandbox;
  confinedSandbox: Sandbox;
  /** Runs the self-test, once for the process. */
  shellProblem: () => Promise<string | undefined>;
  /** The same, but a run need not wait for it on a machine where it has passed. Every command still does. */
  likelyShellProblem: () => Promise<string | undefined>;
}

/** A sandbox that fails its self-test is never used: either a person agrees to each command, or none runs. */
export function chooseSandbox(
  { home, env, settings }: Operator,
  confirm: ConfirmCommand | undefined,
): ChosenSandbox {
  const { memory, processes, disk, output } = settings.sandbox ?? {};
  const limits = { memoryBytes: memory, processes, diskBytes: disk, outputBytes: output };
  const confined = createSandbox({ env, limits });
  const record = passRecord(home, env, ['sandbox', limits]);
  let tested: Promise<string | undefined> | undefined;
  const shellProblem = (): Promise<string | undefined> =>
    (tested ??= selfTest(confined).then((problem) => {
      if (record.stands === Boolean(problem)) record.save(!problem);
      return problem;
    }));
  const sandboxFor = (agrees: ConfirmCommand | undefined): Sandbox => ({
    async open(enclosure) {
      const problem = await shellProblem();
      if (!problem) return confined.open(enclosure);
      if (!agrees) throw new MusterError(problem);
      return unconfinedSandbox((script) => agrees(script, problem)).open(enclosure);
    },
  });
  return {
    shellProblem,
    likelyShellProblem: async () => (confirm || (record.stands && !tested) ? undefined : shellProblem()),
    sandbox: sandboxFor(confirm),
    confinedSandbox: sandboxFor(undefined),
  };
}
