import { messageOf, MusterError } from '@muster/events';
import type { Sandbox, Session } from '@muster/sandbox';
import { apart } from './apart.ts';

const TIMEOUT_MS = 90_000;

/** A program that only some agents' tools need. */
interface Extra {
  name: string;
  neededBy: string;
  problem?: string;
}

const EXTRAS = [
  { name: 'Chromium', neededBy: 'the designer and the researcher', attempt: startChromium },
  { name: 'pandas', neededBy: 'the analyst', attempt: findPandas },
];

/** Tries each as its tools do, inside the sandbox, which does not show all that the host has. */
export function findExtras(sandbox: Sandbox): Promise<Extra[]> {
  return apart(sandbox, undefined, (session) =>
    Promise.all(
      EXTRAS.map(async ({ attempt, ...extra }) => ({
        ...extra,
        problem: await attempt(session).then(() => undefined, messageOf),
      })),
    ),
  );
}

async function startChromium(session: Session): Promise<void> {
  const { DESKTOP, render } = await import('./web/chromium.ts');
  await render(session, { url: 'about:blank', wants: 'html', ...DESKTOP }, AbortSignal.timeout(TIMEOUT_MS));
}

async function findPandas(session: Session): Promise<void> {
  const { FIND_PYTHON, NO_PANDAS } = await import('./data/python.ts');
  const { exitCode } = await session.run({ script: FIND_PYTHON, timeoutMs: TIMEOUT_MS });
  if (exitCode !== 0) throw new MusterError(NO_PANDAS);
}
