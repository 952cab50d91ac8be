import { z } from 'zod';
import { type Image, imageSchema } from './message.ts';

/** An image that is shown with a run's result. */
export const pictureSchema = imageSchema.extend({
  /** What it is of, such as a chart's title or a page. A later picture of the same subject replaces it. */
  subject: z.string(),
  /**
   * The model sees all but a `before`. A `preview` serves as the before too, when nothing has been changed yet.
   */
  role: z.enum(['before', 'preview', 'outcome']),
});
export type Picture = z.infer<typeof pictureSchema>;

/** What the model is shown with a tool's output. */
export function imagesOf(result: { images?: Image[]; pictures?: Picture[] } | undefined): Image[] {
  return [...(result?.images ?? []), ...(result?.pictures ?? []).filter(({ role }) => role !== 'before')];
}
