import { expect, it } from 'vitest';
import { isAttachment } from './screenshots.ts';

it.each([
  ['https://github.com/user-attachments/assets/1', true],
  ['https://private-user-images.githubusercontent.com/1/a.png?jwt=x', true],
  ['https://github-production-user-asset-6210df.s3.amazonaws.com/1/a.png', true],
  ['https://github.com/acme/shop/raw/main/a.png', false],
  ['https://github.com/user-attachments/../login', false],
  ['https://github.com@example.com/user-attachments/assets/1', false],
  ['https://user-images.githubusercontent.com.example.com/a.png', false],
  ['https://user-images.githubusercontent.com:8443/a.png', false],
  ['http://user-images.githubusercontent.com/a.png', false],
  ['https://github-production-user-asset-mine.s3.amazonaws.com/a.png', false],
  ['/user-attachments/assets/1', false],
])('knows whether %s is an upload to GitHub', (link, expected) => {
  expect(isAttachment(link, 'https://github.com')).toBe(expected);
});
