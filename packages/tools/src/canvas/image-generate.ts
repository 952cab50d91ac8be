import { formatDollars } from '@muster/budget';
import { MusterError } from '@muster/events';
import type { Tool } from '@muster/runner';
import { z } from 'zod';
import type { Workbench } from '../workbench.ts';
import { pathSubjects } from '../files/path-subjects.ts';
import { joinLines } from '../shared/wording.ts';

const SIZES = { square: '1024x1024', landscape: '1536x1024', portrait: '1024x1536' } as const;
/** In base64. Providers refuse an image of 5 MB, and it would then fail every later step. */
const LARGEST_SHOWN = 4_500_000;

const input = z.object({
  path: z.string(),
  prompt: z.string().min(1).max(4000),
  shape: z.enum(['square', 'landscape', 'portrait']).optional(),
});

export function imageGenerateTool(workbench: Workbench): Tool<z.infer<typeof input>> {
  const { workspace, models, meter } = workbench;
  return {
    name: 'image_generate',
    description:
      'Generate a photograph or illustration and save it at path, as .jpg or .png. Each one costs money.',
    input,
    effect: 'write',
    target: ({ path }) => path,
    subjects: ({ path }) => pathSubjects(workspace, path),
    async execute({ path: given, prompt, shape = 'square' }, { signal }) {
      const path = await workspace.files.resolve(given);
      if (!/\.(png|jpe?g)$/i.test(path)) throw new MusterError(`${path} must end in .jpg or .png.`);
      const format = /\.png$/i.test(path) ? 'png' : 'jpeg';
      const size = SIZES[shape];
      const { image, cost } = await models.generateImage({ prompt, size, format, meter, signal });
      await workspace.files.write(path, Buffer.from(image.base64, 'base64'));

      const price = formatDollars(cost);
      return {
        status: 'done',
        output: joinLines(`Saved ${path} (${size}) for ${price}.`, workbench.heldBack(path)),
        outcome: price,
        diff: `Binary file b/${path} written`,
        pictures: image.base64.length <= LARGEST_SHOWN ? [{ ...image, subject: path, role: 'outcome' }] : [],
      };
    },
  };
}
