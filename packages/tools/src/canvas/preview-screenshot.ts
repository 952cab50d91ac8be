import { MusterError } from '@muster/events';
import type { Tool, ToolContext } from '@muster/runner';
import { z } from 'zod';
import { renderFile } from './render-file.ts';
import { shotOf } from './shot.ts';
import type { Workbench } from '../workbench.ts';
import { pathSubjects } from '../files/path-subjects.ts';
import { webAddress } from '../web/address.ts';
import { browse } from '../web/browse.ts';
import { DESKTOP, render, type Rendering } from '../web/chromium.ts';
import { joinLines } from '../shared/wording.ts';

const input = z.object({ target: z.string(), width: z.int().min(240).max(2000).optional() });

export function previewScreenshotTool(workbench: Workbench): Tool<z.infer<typeof input>> {
  const { workspace, spec } = workbench;
  const servicePorts = spec.policy.project.services.flatMap(({ port }) => port ?? []);

  async function load(
    target: string,
    width: number,
    context: ToolContext,
  ): Promise<Rendering & { refusals?: string[] }> {
    const size = { ...DESKTOP, width };
    if (!isAddress(target)) return renderFile(workbench, { path: target, ...size }, context);

    const url = webAddress(target);
    const order = { url: url.href, wants: 'picture', ...size } as const;
    const isLocal = ['localhost', '127.0.0.1'].includes(url.hostname);
    if (!isLocal || !servicePorts.includes(Number(url.port))) return browse(workbench, order, context);

    const { failure } = await workspace.ready();
    if (failure)
      throw new MusterError(`The dev server is not up: \`${failure.command}\` failed.\n${failure.output}`);
    return render(workspace, order, context.signal);
  }

  const servers = servicePorts.map((port) => `http://localhost:${port}`).join(', ');
  return {
    name: 'preview_screenshot',
    description: `See a picture of an HTML, SVG or image file in the project, or of a URL. It is shown with your report. width is the window's, ${DESKTOP.width} by default.${servers && ` The project's servers: ${servers}`}`,
    input,
    effect: 'read',
    target: ({ target }) => target,
    subjects: async ({ target }) =>
      isAddress(target) ? [webAddress(target).href] : pathSubjects(workspace, target),
    async execute({ target: given, width = DESKTOP.width }, context) {
      const target = isAddress(given) ? given : await workspace.files.resolve(given);
      const rendering = await load(target, width, context);
      const subject = width === DESKTOP.width ? target : `${target} at ${width} px`;
      const { picture, size, notes } = shotOf(rendering, { subject, role: 'preview' });
      const output = joinLines(`Took a picture of ${size}.`, notes, ...(rendering.refusals ?? []));
      return { status: 'done', output, outcome: size, pictures: [picture] };
    },
  };
}

function isAddress(target: string): boolean {
  return /^\s*[a-z]+:\/\//i.test(target);
}
