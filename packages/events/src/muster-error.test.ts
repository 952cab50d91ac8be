import { expect, test } from 'vitest';
import { messageOf } from './muster-error.ts';

test('a fault in cleaning up does not hide the one before it', () => {
  const both = new SuppressedError(new Error('The folder is busy.'), new Error('The disk is full.'));
  expect(messageOf(both)).toBe('The disk is full. Cleaning up failed too: The folder is busy.');
});
