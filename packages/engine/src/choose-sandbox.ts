import { MusterError } from '@muster/events';
import { createSandbox, type Sandbox, selfTest, unconfinedSandbox } from '@muster/sandbox';
import type { Operator } from './configuration.ts';

export type ConfirmCommand = (script: string, problem: string) => Promise<boolean>;

/** A sandbox that fails its self-test is never used: either a person agrees to each command, or none runs. */
export function chooseSandbox(
  { env, settings }: Operator,
  confirm: ConfirmCommand | undefined,
): { sandbox: Sandbox; confinedSandbox: Sandbox; shellProblem: () => Promise<string | undefined> } {
  const { memory, processes, disk, output } = settings.sandbox ?? {};
  const limits = { memoryBytes: memory, processes, diskBytes: disk, outputBytes: output };
  const confined = createSandbox({ env, limits });
  const tested = selfTest(confined);
  const sandboxFor = (agrees: ConfirmCommand | undefined): Sandbox => ({
    async open(enclosure) {
      const problem = await tested;
      if (!problem) return confined.open(enclosure);
      if (!agrees) throw new MusterError(problem);
      return unconfinedSandbox((script) => agrees(script, problem)).open(enclosure);
    },
  });
  return {
    shellProblem: async () => (confirm ? undefined : tested),
    sandbox: sandboxFor(confirm),
    confinedSandbox: sandboxFor(undefined),
  };
}
