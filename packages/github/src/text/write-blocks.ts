import type { Token } from 'markdown-it';
import { JOINER } from './inert.ts';

/** How the leaves of a document are written. */
export interface Pen {
  inline(tokens: Token[]): string;
  code(code: string, language: string): string;
  html(html: string): string;
}

interface Block {
  token: Token;
  children: Block[];
}

/** Writes parsed Markdown out again. Only what the parser understood is written, and all of it is closed. */
export function writeBlocks(tokens: Token[], pen: Pen): string {
  return writeAll(treeOf(tokens), pen).join('\n\n');
}

function treeOf(tokens: Token[]): Block[] {
  const root: Block[] = [];
  const open = [root];
  for (const token of tokens) {
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    const block: Block = { token, children: [] };
    open.at(-1)?.push(block);
    if (token.nesting === 1) open.push(block.children);
  }
  return root;
}

function writeAll(blocks: Block[], pen: Pen): string[] {
  return blocks.map((block) => write(block, pen)).filter((written) => written !== '');
}

function write({ token, children }: Block, pen: Pen): string {
  switch (token.type) {
    case 'inline':
      return pen.inline(token.children ?? []);
    case 'fence':
    case 'code_block':
      return pen.code(token.content, token.info.trim().split(/\s/, 1).join(''));
    case 'html_block':
      return pen.html(token.content);
    case 'hr':
      return '___';
    case 'heading_open':
      return `${'#'.repeat(Number(token.tag.slice(1)))} ${oneLine(children, pen)}`;
    case 'blockquote_open':
      return `> ${writeAll(children, pen).join('\n\n').replaceAll('\n', '\n> ')}`;
    case 'bullet_list_open':
    case 'ordered_list_open':
      return writeAll(children, pen).join(children.some(isLoose) ? '\n\n' : '\n');
    case 'list_item_open':
      return listItem(`${token.info}${token.markup} `, writeAll(children, pen));
    case 'thead_open':
      return [...writeAll(children, pen), tableRow((children[0]?.children ?? []).map(alignment))].join('\n');
    case 'tr_open':
      return tableRow(children.map((cell) => oneLine(cell.children, pen).replaceAll('|', '\\|')));
    default:
      return writeAll(children, pen).join('\n');
  }
}

function oneLine(blocks: Block[], pen: Pen): string {
  return writeAll(blocks, pen).join(' ').replaceAll('\n', ' ');
}

function isLoose(item: Block): boolean {
  return item.children.some(({ token }) => token.type === 'paragraph_open' && !token.hidden);
}

function listItem(marker: string, blocks: string[]): string {
  // An empty item would turn the markers before it into a rule.
  const [first = JOINER, ...rest] = blocks;
  // Only these lists may follow a paragraph without a blank line.
  const following = rest.map((block) => (/^(?:[-+*]|1[.)]) /.test(block) ? `\n${block}` : `\n\n${block}`));
  return marker + (first + following.join('')).replace(/\n(?!\n)/g, `\n${' '.repeat(marker.length)}`);
}

function tableRow(cells: string[]): string {
  return `| ${cells.join(' | ')} |`;
}

function alignment({ token }: Block): string {
  const style = token.attrGet('style');
  if (style === 'text-align:center') return ':-:';
  return style === 'text-align:right' ? '--:' : '---';
}
