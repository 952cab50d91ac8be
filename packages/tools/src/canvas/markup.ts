import { messageOf, MusterError } from '@muster/events';
import { selectAll } from 'css-select';
import type { AnyNode, Document, Element } from 'domhandler';
import { parse, type Token } from 'parse5';
import { adapter } from 'parse5-htmlparser2-tree-adapter';

/** An element that is written in the file, and where. */
export interface Located {
  element: Element;
  whole: Token.ElementLocation;
  startTag: Token.Location;
}

/** HTML's parser reads SVG too, and keeps the offset of every tag and attribute. */
export function parseMarkup(source: string): Document {
  // A byte-order mark would count as text before the doctype. A space keeps the offsets.
  return parse(source.replace(/^\uFEFF/, ' '), { treeAdapter: adapter, sourceCodeLocationInfo: true });
}

/** Nothing for an element that the parser only implied, such as a `tbody`. */
export function locate(element: Element): Located | undefined {
  const whole = adapter.getNodeSourceCodeLocation(element);
  return whole?.startTag ? { element, whole, startTag: whole.startTag } : undefined;
}

export function find(document: Document, selector: string): Located[] {
  let matches: Element[];
  try {
    // As XML, because SVG's names, such as linearGradient, keep their capitals.
    matches = selectAll<AnyNode, Element>(selector, document, { xmlMode: true });
  } catch (error) {
    throw new MusterError(`${selector} is not a CSS selector: ${messageOf(error)}`);
  }
  const found = matches.flatMap((element) => locate(element) ?? []);
  if (found.length === 0) throw new MusterError(`Nothing matches ${selector}. Look at the outline again.`);
  return found;
}
