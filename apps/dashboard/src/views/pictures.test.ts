import { hash } from 'node:crypto';
import { expect, it } from 'vitest';
import { runWith, STARTED, stepsOf } from '../../../../test/support/run-log.ts';
import { findPicture, picturesOf } from './pictures.ts';

it('neither lists nor serves an image of a type that could hold a script', () => {
  const images = ['image/png', 'image/svg+xml', 'text/html'].map((mediaType) => ({
    mediaType,
    base64: btoa(mediaType),
  }));
  const state = runWith([STARTED, ...stepsOf([{ tool: 'charts/draw', target: '', images }])]);
  const digests = images.map(({ base64 }) => hash('sha256', base64).slice(0, 32));

  expect(picturesOf(state.calls[0]!.result)).toEqual([{ digest: digests[0] }]);
  expect(digests.map((digest) => findPicture({ state, children: [] }, digest))).toEqual([
    images[0],
    undefined,
    undefined,
  ]);
});
