import type { Tool } from '@muster/runner';
import type { Workbench } from '../workbench.ts';
import { webAddress } from './address.ts';
import { browse } from './browse.ts';
import { DESKTOP } from './chromium.ts';
import { pageInput, type PageInput, pageResult } from './page-result.ts';
import { readHtml } from './read-html.ts';

export function browserReadTool(workbench: Workbench): Tool<PageInput> {
  return {
    name: 'browser_read',
    description: 'Read a web page as Markdown after its scripts have run. Slower than web_fetch.',
    input: pageInput,
    effect: 'read',
    target: ({ url }) => url,
    subjects: async ({ url }) => [webAddress(url).href],
    async execute(input, context) {
      const order = { url: webAddress(input.url).href, wants: 'html', ...DESKTOP } as const;
      const { url, html = '', refusals } = await browse(workbench, order, context);
      const note = refusals.length > 0 && `[Parts of the page may be missing. ${refusals.join(' ')}]`;
      return pageResult(input, { url, text: await readHtml(html, url, context.signal) }, note);
    },
  };
}
