import type { Tool } from '@muster/runner';
import type { Workbench } from '../workbench.ts';
import { webAddress } from './address.ts';
import { download } from './download.ts';
import { pageInput, type PageInput, pageResult } from './page-result.ts';
import { readHtml } from './read-html.ts';

/** A page with scripts and less text than this probably draws its content with them. */
const BARE_LENGTH = 200;

export function webFetchTool({ settings: { web } }: Workbench): Tool<PageInput> {
  return {
    name: 'web_fetch',
    description: 'Fetch a web page as Markdown, without running its scripts. A long one comes in parts.',
    input: pageInput,
    effect: 'read',
    target: ({ url }) => url,
    subjects: async ({ url }) => [webAddress(url).href],
    async execute(input, context) {
      const page = await download(webAddress(input.url), web.privateHosts, context);
      const url = page.url.href;
      if (!page.isHtml) return pageResult(input, { url, text: page.text });

      const text = await readHtml(page.text, url, context.signal);
      const isBare = text.length < BARE_LENGTH && /<script/i.test(page.text);
      return pageResult(
        input,
        { url, text },
        isBare && '[This page may need its scripts, and so a browser.]',
      );
    },
  };
}
