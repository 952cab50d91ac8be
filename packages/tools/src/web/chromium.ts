import { clip, imageSchema, MusterError } from '@muster/events';
import { type Command, type CommandResult, openEmptySession, type Sandbox } from '@muster/sandbox';
import PQueue from 'p-queue';
import { z } from 'zod';
import { answerOf, feeding, OWN_NODE, sandboxedProgram } from '../sandboxed.ts';

const TIMEOUT_MS = 60_000;
const NOT_FOUND = 127;
/**
 * Debian's `chromium` is a script that needs files in /etc, which the sandbox hides, so its program comes first.
 * Ubuntu's is a snap, which cannot start in there at all, so Google's own build comes next.
 */
const FIND_CHROMIUM = `CHROMIUM=$(type -P /usr/lib/chromium/chromium /opt/google/chrome/chrome chromium chromium-browser | head -n 1)
[[ $CHROMIUM ]] && ! head -c 4096 "$CHROMIUM" | grep -qa /snap/bin/chromium || exit ${NOT_FOUND}; export CHROMIUM`;

/** A model may ask for many pages in one step, and each browser takes hundreds of megabytes. */
const browsers = new PQueue({ concurrency: 3 });

export interface Order {
  url: string;
  wants: 'html' | 'picture';
  width: number;
  height: number;
}

export const DESKTOP = { width: 1280, height: 800 };

const renderingSchema = z.object({
  /** Where the page ended up. */
  url: z.string(),
  /** Why it did not load at all. */
  failure: z.string().optional(),
  html: z.string().optional(),
  picture: z
    .object({
      image: imageSchema,
      width: z.number(),
      height: z.number(),
      pageWidth: z.number().optional(),
      pageHeight: z.number().optional(),
    })
    .optional(),
  requests: z.array(
    z.object({
      url: z.url(),
      type: z.string().default('Other'),
      status: z.number().optional(),
      error: z.string().optional(),
    }),
  ),
  errors: z.array(z.string()),
});
export type Rendering = z.infer<typeof renderingSchema>;

/** Loads one page in a fresh Chromium, confined as `shell`'s commands are. */
export async function render(
  shell: { run(command: Command): Promise<CommandResult> },
  order: Order,
  signal: AbortSignal,
): Promise<Rendering> {
  const program = `const order = ${JSON.stringify(order)};\n${await sandboxedProgram('render-page.js')}`;
  const script = `${FIND_CHROMIUM}\n${feeding(OWN_NODE, program)}`;
  const result = await browsers.add(() => shell.run({ script, timeoutMs: TIMEOUT_MS, signal }), { signal });
  const { answer, printed } = await answerOf(result, renderingSchema);
  if (answer) return answer;

  if (result.exitCode === NOT_FOUND) {
    throw new MusterError(
      'Chromium is not installed. On the machine that runs Muster, run `apt-get install chromium`, or on Ubuntu install Google Chrome.',
    );
  }
  if (result.timedOut) throw new MusterError(`The page had not loaded after ${TIMEOUT_MS / 1000} seconds.`);
  throw new MusterError(`Chromium failed with exit code ${result.exitCode}.\n${clip(printed.trim(), 1000)}`);
}

/** In a sandbox of its own, which holds none of the project's files and reaches nothing but `proxySocket`. */
export async function renderApart(
  sandbox: Sandbox,
  proxySocket: string,
  order: Order,
  signal: AbortSignal,
): Promise<Rendering> {
  await using session = await openEmptySession(sandbox, { proxySocket });
  return await render(session, order, signal);
}
