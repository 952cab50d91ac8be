import { galleryOf } from '@muster/events';
import { describe, expect, it } from 'vitest';
import { call, playing, say } from '../support/scripts.ts';
import { PIXEL, startSite } from '../support/web-site.ts';
import { openProject } from './local.ts';
import { picturesIn } from './pictures.ts';
import { openWorld } from './world.ts';

const BANNER = `<?xml version="1.0"?>\r
<svg xmlns='http://www.w3.org/2000/svg' viewBox="0 0 400 100">\r
  <!-- The shop's banner -->\r
  <rect   width="400" height="100" fill='#eee' />\r
  <text id="name" x="20" y="60" font-size="28" fill="#ccc">The shop</text>\r
</svg>`;

const SERVER = `require('node:http').createServer((_, response) =>
  response.setHeader('content-type', 'text/html').end('<body style="margin:0"><h1>Dev</h1><div style="width:600px;height:900px;background:teal">')).listen(4173)`;

describe('the designer', () => {
  it('patches a canvas and generates an image, shows before and after, and Apply commits only the change', async () => {
    const images = await startSite({
      '/v1/images/generations': {
        data: [{ b64_json: PIXEL }],
        usage: { input_tokens: 20, output_tokens: 1000 },
      },
    });
    const patches = [
      { selector: 'rect', action: 'attributes', attributes: { fill: '#123' } },
      { selector: '#name', action: 'attributes', attributes: { fill: '#fff' } },
      { selector: '#name', action: 'text', value: 'Tea & cake' },
      {
        selector: 'svg',
        action: 'append',
        value: '<image href="sun.png" x="310" y="20" width="60" height="60"/>',
      },
    ];
    const world = await openWorld(
      playing([
        call('canvas_read', { path: 'art/banner.svg' }),
        call('image_generate', { path: 'art/sun.png', prompt: 'The sun' }),
        call('canvas_edit', { path: 'art/banner.svg', patches }),
        say('The name now stands out.'),
      ]),
      { env: { OPENAI_API_KEY: 'dummy', OPENAI_BASE_URL: `${images.url}/v1` } },
    );
    const repository = world.github.createRepository({
      name: 'secret',
      private: true,
      files: { 'a.txt': 'a' },
    });
    const pull = repository.openPullRequest({ files: { 'art/banner.svg': BANNER } });
    pull.comment('@designer make the banner readable');

    const comment = await world.result(pull);
    const requests = world.agentRequests();
    expect(requests.map((request) => request.images)).toEqual([0, 1, 2, 3]);
    expect(requests[1]!.messages.at(-2)!.text).toContain('5\t text#name x="20"');
    const [sun, before, after] = picturesIn(comment.body, repository);
    expect([sun, before, after].map((picture) => [picture!.name, picture!.size])).toEqual([
      ['1-art-sun-png.png', [1, 1]],
      ['2-art-banner-svg-before.png', [1280, 320]],
      ['2-art-banner-svg-after.png', [1280, 320]],
    ]);
    expect(after!.png).not.toEqual(before!.png);
    expect(comment.body).toContain('$0.03');
    expect(repository.botChecks()[0]!.output.summary).toContain('openai/gpt-image-2');

    comment.tick('Apply');
    await world.github.until(() => pull.file('art/sun.png'));
    expect(repository.paths(pull.branch)).toEqual(['a.txt', 'art/banner.svg', 'art/sun.png']);
    expect(pull.file('art/banner.svg')).toBe(
      BANNER.replace('#eee', '#123').replace(
        '"#ccc">The shop</text>',
        `"#fff">Tea &amp; cake</text>\r\n  ${patches[3]!.value}`,
      ),
    );
  });

  it('previews the dev server and a page, which shows no file that the rules keep from it', async () => {
    const calls = [
      call('preview_screenshot', { target: 'http://localhost:4173/', width: 375 }),
      call('preview_screenshot', { target: 'site/index.html' }),
      call('preview_screenshot', { target: 'plans/next.html' }),
      call('canvas_edit', { path: 'site/index.html', patches: [{ selector: 'h1', action: 'remove' }] }),
    ].flatMap(({ calls }) => calls!);
    const project = await openProject(playing([{ calls }, say('Done.')]), {
      files: {
        'server.cjs': SERVER,
        'plans/next.html': 'Plans',
        'site/style.css': 'body { height: 3000px }',
        'site/index.html':
          '<!doctype html><link rel=stylesheet href=/style.css><h1>Shop</h1><iframe src=../plans/next.html></iframe><script>boom()</script>',
        '.github/muster.yml': `setup: false
services: [{ name: site, command: node server.cjs, port: 4173 }]
permissions: { read: { "plans/**": deny }, edit: { "site/**": deny } }`,
      },
    });

    const { state, tree } = await project.run({ agent: 'designer' });
    const [server, page, ...refused] = state.calls.map(({ result }) => result!);
    expect(server!.output).toContain('600 pixels wide in a window of 375');
    expect(page!.output).toMatch(/1280×2000[^]*Did not load: plans\/next.html\nErrors: ReferenceError: boom/);
    expect(refused.map(({ status }) => status)).toEqual(['denied', 'denied']);
    expect(galleryOf(tree).map(({ subject }) => subject)).toEqual([
      'http://localhost:4173/ at 375 px',
      'site/index.html',
    ]);
  });
});
