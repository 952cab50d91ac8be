import { z } from 'zod';
import { plural } from './format.ts';

/** Words that a report attributes to a web page, checked against what was fetched. */
export const quoteSchema = z.object({
  text: z.string(),
  /** Absent when the report links none. Any page that was fetched may then hold it. */
  url: z.string().optional(),
  status: z.enum(['found', 'not-in-page', 'page-not-fetched']),
});
export type CheckedQuote = z.infer<typeof quoteSchema>;

/** A headline, and a line for each quote that failed. Nothing for a report without quotes. */
export function describeQuotes(
  quotes: CheckedQuote[] = [],
  setOff: (text: string) => string,
): { summary: string; failures: string[] } | undefined {
  if (quotes.length === 0) return undefined;
  const failures = quotes
    .filter(({ status }) => status !== 'found')
    .map(({ text, url, status }) => {
      const page = url ? setOff(url) : 'any page that was fetched';
      return `${setOff(text)} ${status === 'not-in-page' ? `is not in ${page}` : `cites ${page}, which was not fetched`}`;
    });
  const summary = `${quotes.length - failures.length} of ${plural(quotes.length, 'quote')} found in the fetched pages.`;
  return { summary, failures };
}
