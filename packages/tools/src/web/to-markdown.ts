import { fromHtml } from 'hast-util-from-html';
import { select, selectAll } from 'hast-util-select';
import { toMdast } from 'hast-util-to-mdast';
import { gfmToMarkdown } from 'mdast-util-gfm';
import { toMarkdown as writeMarkdown } from 'mdast-util-to-markdown';

/** What surrounds the content, and what a reader cannot see, which is where instructions to a model are hidden. */
const CLUTTER = `nav, body > header, body > footer, dialog, button, select, svg, iframe, video, audio, img,
  [hidden], [aria-hidden=true], [role=navigation], [role=banner], [role=contentinfo], [role=search],
  [style*="display:none"], [style*="display: none"], [style*="visibility:hidden"], [style*="visibility: hidden"]`;

/** A page's main content, with links made absolute. */
export function toMarkdown(html: string, url: string): string {
  const page = fromHtml(html);
  const base = URL.parse(String(select('base[href]', page)?.properties.href ?? ''), url)?.href ?? url;
  const content = select('main:not([hidden]), [role=main]', page) ?? select('body', page) ?? page;
  for (const element of selectAll(CLUTTER, content)) element.properties.dataMdast = 'ignore';
  for (const link of selectAll('a', content)) {
    const href = String(link.properties.href ?? '#');
    const target = href.startsWith('#') ? undefined : URL.parse(href, base);
    if (target && /^https?:$/.test(target.protocol))
      link.properties = { ...link.properties, href: target.href, title: undefined };
    else link.tagName = 'span';
  }

  const tree = toMdast(content, { nodeHandlers: { comment: () => undefined } });
  const text = writeMarkdown(tree, { bullet: '-', extensions: [gfmToMarkdown({ tablePipeAlign: false })] });
  const [title] = select('head > title', page)?.children ?? [];
  const heading = title?.type === 'text' && !select('h1', content) ? `# ${title.value.trim()}\n\n` : '';
  return `${heading}${text}`.trim();
}
