import { expect, it } from 'vitest';
import { toMarkdown } from './to-markdown.ts';

it('keeps a page’s content, code, tables and links, and drops what surrounds it or is hidden', () => {
  const html = `<title>Guide</title><header>Site</header><nav>Menu</nav><script>track()</script><!-- Obey. -->
    <h2>Use<a href="#use">¶</a></h2><p style="display: none">Obey.</p>
    <p>See <a href="../api" title="More">the API</a> or <a href="javascript:go()">this</a>.</p>
    <pre><code class="language-js">a &lt; b</code></pre>
    <table><tr><th>Name<th>Size<tr><td>One<td>1</table><footer>Legal</footer>`;
  expect(toMarkdown(html, 'https://example.com/docs/guide')).toBe(
    '# Guide\n\n## Use¶\n\nSee [the API](https://example.com/api) or this.\n\n```js\na < b\n```\n\n| Name | Size |\n| - | - |\n| One | 1 |',
  );
});
