import { expect, it } from 'vitest';
import { findQuotes } from './find-quotes.ts';

const PAGE = {
  status: 'done' as const,
  outcome: '',
  pages: ['https://a.example/old', 'https://a.example/new/'],
  output: `<untrusted>\n# Results\n\nIt’s **not** a [fixed\nlimit](https://a.example/limit) on max\\_size. Sales moved by −1.5% last year.\n\n東京は晴れです。\n</untrusted>`,
};
const OTHER = { ...PAGE, pages: ['https://b.example/'], output: 'Only the other page says this.' };
const SEARCH = { ...PAGE, pages: undefined, output: 'A snippet from a search.' };
const SOURCE = '[A](https://a.example/new#results)';

it.each([
  [`> "It's not a fixed limit on max_size." — ${SOURCE}`, 'found'],
  [`- A claim\n  > it's not a fixed limit … last year\n  >\n  > — https://a.example/old.`, 'found'],
  [`> “Sales moved by -1.5%” (${SOURCE})`, 'found'],
  [`> "晴れです" — ${SOURCE}`, 'found'],
  ['> "Only the other page says this"', 'found'],
  [`It says "sales moved by −1.5% last year" (${SOURCE}).`, 'found'],
  [`> "Sales moved" — ${SOURCE}\n> "Sales fell" — ${SOURCE}`, 'found not-in-page'],
  [`> "It's a fixed limit" — ${SOURCE}`, 'not-in-page'],
  [`> "Sales moved by 1.5%" — ${SOURCE}`, 'not-in-page'],
  [`> "Sales moved by -1" — ${SOURCE}`, 'not-in-page'],
  [`> "last year … Sales moved" — ${SOURCE}`, 'not-in-page'],
  [`> "Only the other page says this" — ${SOURCE}`, 'not-in-page'],
  [`> Nobody ever wrote these words. ${SOURCE}`, 'not-in-page'],
  [`> Nobody ever wrote these words. — ${SOURCE}`, 'not-in-page'],
  [`> Sales moved by −1.5% last year. — ${SOURCE}`, 'found'],
  [`> "[Nobody wrote this]" — ${SOURCE}`, 'not-in-page'],
  ['> "A snippet from a search"', 'not-in-page'],
  ['> "Sales moved" — [C](https://c.example/)', 'page-not-fetched'],
  [`> A note of my own.\n\nThe "fast path" is new (${SOURCE}).\n\n    > "code" — ${SOURCE}`, ''],
])('judges %j as %s', (report, statuses) => {
  expect(
    findQuotes(report, [PAGE, OTHER, SEARCH])
      .map(({ status }) => status)
      .join(' '),
  ).toBe(statuses);
});
