import { expect, it } from 'vitest';
import { applyPatches } from './apply-patches.ts';
import type { Patch } from './patch.ts';

const PAGE = `\uFEFF<!DOCTYPE html>\r
<HTML lang=en><style>a { color: red } b { color: blue }</style>\r
<ul>\r
  <li class = 'a' hidden>One &mdash; 😀\r
  <li>Two</li>\r
</ul><img src=a.png>\r
<svg viewBox="0 0 1 1"><linearGradient id="g"/><use xlink:href="#g" /><g><g>x</g></g></svg>`;

it.each<[Patch, string, string]>([
  [{ selector: 'html', action: 'attributes', attributes: { lang: 'fr' } }, 'lang=en', 'lang="fr"'],
  [
    { selector: '.a', action: 'attributes', attributes: { class: "it's", hidden: null, id: 1 } },
    ` = 'a' hidden`,
    `='it&#39;s' id="1"`,
  ],
  [{ selector: 'svg', action: 'attributes', attributes: { viewBox: '0 0 2 2' } }, '0 0 1 1', '0 0 2 2'],
  [
    { selector: 'use', action: 'attributes', attributes: { 'xlink:href': '#h', x: '"' } },
    '"#g" /',
    '"#h" x="&quot;" /',
  ],
  [
    { selector: 'linearGradient', action: 'append', value: '<stop/>' },
    '"g"/>',
    '"g"><stop/></linearGradient>',
  ],
  [{ selector: 'style', action: 'inner', old: 'red', value: 'teal' }, 'red', 'teal'],
  [{ selector: 'li + li', action: 'text', value: '<$&>' }, 'Two', '&lt;$&amp;>'],
  [{ selector: 'li + li', action: 'after', value: '<li>3\n</li>' }, '</li>', '</li>\r\n  <li>3\r\n</li>'],
  [{ selector: 'li + li', action: 'before', value: '<li>1½' }, '<li>Two', '<li>1½\r\n  <li>Two'],
  [{ selector: '.a', action: 'remove' }, `  <li class = 'a' hidden>One &mdash; 😀\r\n`, ''],
  [{ selector: 'g', action: 'replace', value: '<path/>', all: true }, '<g><g>x</g></g>', '<path/>'],
])('changes only what %j names', (patch, old, replacement) => {
  expect(applyPatches(PAGE, [patch])).toBe(PAGE.replace(old, () => replacement));
});

it.each<[Patch, string]>([
  [{ selector: 'li', action: 'remove' }, 'matches 2 elements (lines 4, 5)'],
  [{ selector: 'table', action: 'remove' }, 'Nothing matches'],
  [{ selector: 'li[', action: 'remove' }, 'not a CSS selector'],
  [{ selector: 'img', action: 'text', value: 'x' }, 'cannot hold anything'],
  [{ selector: 'style', action: 'inner', old: 'color', value: 'x' }, '2 times'],
  [{ selector: 'ul', action: 'inner' }, 'needs a value'],
])('refuses %j', (patch, message) => {
  expect(() => applyPatches(PAGE, [patch])).toThrow(message);
});
