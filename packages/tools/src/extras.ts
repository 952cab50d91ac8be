import { messageOf, MusterError } from '@muster/events';
import { openEmptySession, type Sandbox, type Session } from '@muster/sandbox';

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
export async function findExtras(sandbox: Sandbox): Promise<Extra[]> {
  await using session = await openEmptySession(sandbox);
  return await Promise.all(
    EXTRAS.map(async ({ attempt, ...extra }) => ({
      ...extra,
      problem: await attempt(session).then(() => undefined, messageOf),
    })),
  );
}

async function startChromium(session: Pick<Session, 'run'>): Promise<void> {
  const { DESKTOP, render } = await import('./web/chromium.ts');
  await render(session, { url: 'about:blank', wants: 'html', ...DESKTOP }, AbortSignal.timeout(TIMEOUT_MS));
}

async function findPandas(session: Pick<Session, 'run'>): Promise<void> {
  const { FIND_PYTHON, NO_PANDAS } = await import('./data/python.ts');
  const { exitCode } = await session.run({ script: FIND_PYTHON, timeoutMs: TIMEOUT_MS });
  if (exitCode !== 0) throw new MusterError(NO_PANDAS);
}
