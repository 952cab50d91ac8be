import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

export const ROOT = join(import.meta.dirname, '../..');

const paths = globSync(['*.md', 'docs/*.md', 'test/github/README.md'], { cwd: ROOT });
export const PAGES = new Map(paths.map((path) => [path, readFileSync(join(ROOT, path), 'utf8')]));

const BLOCK = /^ *(`{3,})(\w*)\n(.*?)^ *\1$/gms;

export function blocksIn(language: string) {
  return [...PAGES].flatMap(([page, text]) =>
    [...text.matchAll(BLOCK)]
      .filter((block) => block[2] === language)
      .map((block) => ({ page, code: block[3]! })),
  );
}

export function proseOf(text: string) {
  return text.replaceAll(BLOCK, '');
}

/** The inline code of some pages, or of all. */
export function spansIn(...pages: string[]) {
  const texts = pages.length > 0 ? pages.map((page) => PAGES.get(page)!) : [...PAGES.values()];
  return texts.flatMap((text) => [...proseOf(text).matchAll(/`([^`\n]+)`/g)].map((span) => span[1]!));
}
