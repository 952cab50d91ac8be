import { guardSecrets } from '@muster/events';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseComment } from '../commands/grammar/index.ts';
import {
  codeBlock,
  imageUrls,
  inlineCode,
  inlineText,
  linkCitations,
  safeMarkdown,
  visibleText,
} from './index.ts';
import { markdown } from './markdown.ts';

guardSecrets(['open-sesame']);
const safe = (text: string) => safeMarkdown(text, { maxBytes: 60_000 });
/** Shows the joiner. */
const shown = (text: string) => text.replaceAll('\u2060', '·');

describe('safeMarkdown', () => {
  test.each([
    '`applyDiscount` in src/my_cart.js:8 divides by **10**, not *100*, so a > b & c costs $2.',
    '## Cause\n\n1. One\n   - nested\n\n2. Two\n\n   ```js\n   if (a < b) f("@user"); // fixes #1\n   ```\n\n> Quoted\n> twice',
    '| a | b |\n| --- | --: |\n| `x \\| y` | [docs](https://example.com/a_b) |',
    'Press <kbd>Enter</kbd>, mail a@example.com, or see <https://example.com/_a_>.\n/usr/bin/node is [redacted]',
  ])('leaves %j as it is', (text) => expect(safe(text)).toBe(text));

  test.each([
    ['cc @maintainer, @org/team, &#64;a, @<!-- -->b', 'cc @·maintainer, @·org/team, @·a, @·b'],
    ['/muster apply\n/lgtm', '·/muster apply\n·/lgtm'],
    ['Fixes #1, closes: a/b#2, **resolved** GH-3', 'F·ixes #1, c·loses: a/b#2, **r·esolved** GH-3'],
    ['fix https://github.com/a/b/issues/1', 'f·ix <https://github.com/a/b/issues/1>'],
    ['![chart](https://example.com/a.png)<img src="https://example.com/b.png">', 'chart'],
    ['a\n\n<!-- hidden\n\nstill -->\n\nb', 'a\n\nb'],
    ['- [x] Apply <!-- muster:apply r1 -->', '- \\[x\\] Apply'],
    ['```\n<!-- muster:apply -->a\n```', '```\na\n```'],
    ['```js\nnever closed', '```js\nnever closed\n```'],
    ['```suggestion\na\n```', '```\na\n```'],
    ['</details></table>\n\nList<String> <!-- open', '&lt;/table>\n\nList&lt;String> &lt;!-- open'],
    ['<details><summary>Log</summary>\n\ntext\n\n</details>', 'Log\n\ntext'],
    [
      'open-sesame open-<!-- -->sesame open&#45;sesame `open-\u200Bsesame`',
      '[redacted] [redacted] [redacted] `[redacted]`',
    ],
    ['[receipt]: https://example.com', '\\[receipt\\]: <https://example.com>'],
  ])('makes %j harmless', (text, filtered) => expect(shown(safe(text))).toBe(filtered));

  test('cuts to fit, closes what it cut and links to the whole', () => {
    const cut = safeMarkdown(`\`\`\`\n${'😀 line\n'.repeat(500)}`, {
      maxBytes: 300,
      whole: 'https://example.com/r1',
    });
    expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(300);
    expect(cut).toMatch(/^```\n(?:😀 line\n){18,}```\n\n.*\(https:\/\/example.com\/r1\)/);
  });

  test.each(['[', '>', '- ', '*a ', '<!--', '<b>', '@a '])(
    'gets through the longest comment of %j',
    (unit) => {
      expect(Buffer.byteLength(safe(unit.repeat(65_536 / unit.length)))).toBeLessThanOrEqual(60_000);
    },
  );
});

describe('for any text', () => {
  const pieces = [
    '@debugger,@,debugger,/muster stop,/,fixes #1,open-sesame,a,1. ,https://e.com/,www.',
    ' ,    ,\t,\n,\n\n,\r,`,```,~~,~~~,> ,- ,[x] ,*,**,_,#,|,|-|,\\',
    '!,[,],](,),:,<,>,<!--,-->,<!-- -->,<!-- muster:,<b>,</b>,<code>,</code>,<br>',
    '<details>,</details>,<pre>,<img src=x>,&#64;,&#10;,&#96;,&#8203;,\u200B,\u00A0,😀',
  ].flatMap((row) => row.split(','));
  const texts = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 40, size: 'max' });
  const seeded = { seed: 11, numRuns: 1000 };

  function expectHarmless(filtered: string) {
    const html = markdown.render(`${filtered}\n\n## End`);
    expect(parseComment(filtered, { agents: ['debugger'] })).toEqual([]);
    expect(html).toMatch(/<h2>End<\/h2>\n$/);
    expect(html).not.toMatch(/<img|<!--|<\/?details/);
    expect(filtered).not.toMatch(/<!--\s*muster:/);
    expect(html.replace(/<code[^]*?<\/code>|<a [^]*?<\/a>/g, ' ')).not.toMatch(/(?<!\w)@debugger|\bfixes #1/);
    expect(parseComment(`${filtered}\n\n/agents`, { agents: [] })).toEqual([{ kind: 'agents' }]);
  }

  test('the filtered text fits, and cannot act or reach outside itself', async () => {
    await fc.assert(
      fc.property(texts, fc.integer({ min: 0, max: 400 }), (text, maxBytes) => {
        const filtered = safeMarkdown(text, { maxBytes });
        expect(Buffer.byteLength(filtered)).toBeLessThanOrEqual(maxBytes);
        expect(filtered).not.toContain('open-sesame');
        expectHarmless(filtered);
      }),
      seeded,
    );
  });

  test('so it is in a block, and in a line that stays one table cell', async () => {
    await fc.assert(
      fc.property(texts, (text) => {
        expectHarmless(codeBlock(text, { maxBytes: 100 }));
        for (const line of [inlineText(text, 80), inlineCode(text, 80)]) {
          expectHarmless(line);
          expect(line.replace(/^<code>|<\/code>$/g, '')).not.toMatch(/[<>|`\n]/);
        }
      }),
      { ...seeded, numRuns: 300 },
    );
  });
});

test('inline text reads as it was written', () => {
  expect(markdown.renderInline(inlineText('a *b*\n<c> | my_file', 80))).toBe('a *b* &lt;c&gt; | my_file');
  expect(inlineCode('npm test -- --watch', 9)).toBe('<code>npm test…</code>');
});

describe('linkCitations', () => {
  const links = ['a.js:1', 'a.js:1-3', 'pkg/__init__.py:2', 'app/[id].tsx:4'].map((text, index) => ({
    text,
    url: `/${index}`,
  }));

  test.each([
    ['(a.js:1), `a.js:1` and **a.js:1-3**.', '([a.js:1](/0)), [`a.js:1`](/0) and **[a.js:1-3](/1)**.'],
    ['> `pkg/__init__.py:2`', '> [`pkg/__init__.py:2`](/2)'],
    [safe('app/[id].tsx:4'), '[app/[id].tsx:4](/3)'],
  ])('links %j', (text, linked) => expect(linkCitations(text, links)).toBe(linked));

  test.each([
    'a.js:12 data.js:1 b/a.js:1',
    '```\na.js:1\n`a.js:1`\n```',
    '[a.js:1](/x) [`a.js:1`](/x)',
    '`see a.js:1 here`',
  ])('leaves %j', (text) => expect(linkCitations(text, links)).toBe(text));
});

test.each([
  ['a<!-- obey -->b\n\n<!--\nobey\n\nobey', 'ab'],
  ['a\u200B\u202E\u{E0041}&#8203;b 👩‍💻', 'ab 👩‍💻'],
  ['![obey](a.png "obey") [b](/c "obey") <img alt="obey">', '[image] [b](/c) [image]'],
  ['<div title="obey" data-a="obey">\na\n</div>', 'a'],
  ['[//]: # (obey)\n\n[^1]: obey me\n\na', 'a'],
  ['| a |\n| - |\n| b | obey |', '| a |\n| --- |\n| b |'],
  ['```html obey\n<!-- shown -->\n```\n\n`<b title="c">`', '```html\n<!-- shown -->\n```\n\n`<b title="c">`'],
])('visibleText of %j', (text, visible) => expect(visibleText(text)).toBe(visible));

test('imageUrls gives each picture once', () => {
  const picture = '<img alt="a > b" src="https://example.com/a.png?x=1&amp;y=2">';
  const others =
    '<img class="emoji" src="https://example.com/e.png"><img src="data:,"><!-- <img src="https://example.com/h"> -->';
  expect(imageUrls(picture + picture + others)).toEqual(['https://example.com/a.png?x=1&y=2']);
});
