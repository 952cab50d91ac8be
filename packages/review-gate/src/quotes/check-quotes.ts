import type { CheckedQuote, ToolResult } from '@muster/events';

/** The Markdown parser is loaded only for a run that could read the web. */
export async function checkQuotes(report: string, results: ToolResult[]): Promise<CheckedQuote[]> {
  const { findQuotes } = await import('./find-quotes.ts');
  return findQuotes(report, results);
}
