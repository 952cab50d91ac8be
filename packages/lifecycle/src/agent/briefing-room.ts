import type { RunSpec } from '@muster/events';
import type { Models } from '@muster/models';
import { heldBack } from '../accounts.ts';

/** Of the money for the work, the most that the first call's input may reserve. */
const INPUT_SHARE = 0.5;
const TOOL_BYTES = 3500;
/** Less than this says nothing of use. */
const LEAST_BYTES = 1500;

/**
 * The bytes that a briefing may take. The first call is reserved at a token a byte, and text of as many bytes as
 * the context has tokens fills about a third of it.
 */
export function briefingRoom(models: Models, spec: RunSpec, system: string): number {
  const { contextTokens, inputMicrosPerToken } = models.describe(spec.model);
  const affordable = ((spec.ceiling - heldBack(spec)) * INPUT_SHARE) / inputMicrosPerToken;
  const taken = TOOL_BYTES + Buffer.byteLength(system + spec.task);
  return Math.floor(Math.max(LEAST_BYTES, Math.min(affordable || Infinity, contextTokens) - taken));
}
