import { createHash } from 'node:crypto';
import type { RunState } from '@muster/events';
import { expect, it } from 'vitest';
import type { Thread } from './origin.ts';
import { unwrapParcel, wrapParcel } from './parcel.ts';

function wrapped(patch: Buffer) {
  const change = { base: 'a'.repeat(40), patch: patch.toString('base64') };
  return wrapParcel({ result: { change } } as RunState, { number: 1 } as Thread, 2);
}

const noise = (bytes: number) => createHash('shake128', { outputLength: bytes }).digest();

it('carries any bytes, but only from the very start of a receipt, where no report can be', () => {
  const parcel = wrapped(noise(20_000));
  expect(Buffer.from(unwrapParcel(`${parcel}\n\n## Report`)!.patch, 'latin1')).toEqual(noise(20_000));
  expect(unwrapParcel(`## Report\n\n${parcel}`)).toBeUndefined();
});

it('is left out, never cut, when a receipt has no room for it', () => {
  expect(wrapped(noise(40_000))).toBeUndefined();
});
