// Runs inside the sandbox, where nothing of ours is installed, so it speaks Chromium's DevTools protocol itself.
// `order` is put before this text: see ../web/chromium.ts.
/* global order */
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const LOAD_MS = 20_000;
const QUIET_MS = 250;
const LONGEST_SETTLING_MS = 5000;
/** Providers refuse or shrink a larger picture. */
const TALLEST = 2000;
const LARGEST_PNG = 600_000;

const profile = mkdtempSync(join(tmpdir(), 'chromium-'));
const proxy = process.env.http_proxy;
const chromium = spawn(
  process.env.CHROMIUM,
  [
    '--headless',
    // Its own sandbox needs namespaces, which ours does not let it make.
    '--no-sandbox',
    '--disable-gpu',
    '--hide-scrollbars',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    // Keeps frames in the page's process, so that their requests are seen here.
    '--disable-site-isolation-trials',
    '--remote-debugging-pipe',
    `--user-data-dir=${profile}`,
    ...(proxy ? [`--proxy-server=${proxy}`, '--proxy-bypass-list=<-loopback>'] : []),
    'about:blank',
  ],
  { stdio: ['ignore', 'ignore', 'inherit', 'pipe', 'pipe'] },
);
chromium.on('exit', (code) => process.exit(code || 1));
// A pipe breaks only when Chromium ends, which says why itself.
for (const pipe of chromium.stdio.slice(3)) pipe.on('error', () => undefined);

const replies = new Map();
const requests = new Map();
const errors = new Set();
const load = Promise.withResolvers();
let lastActivity = Date.now();

const listeners = {
  'Page.loadEventFired': load.resolve,
  'Page.javascriptDialogOpening': () => send('Page.handleJavaScriptDialog', { accept: false }, page),
  'Runtime.exceptionThrown': ({ exceptionDetails: { exception, text } }) =>
    errors.add((exception?.description ?? text).split('\n')[0]),
  'Network.requestWillBeSent'({ requestId, request, type, redirectResponse }) {
    if (redirectResponse) requests.set(Symbol(), { ...requests.get(requestId), isOver: true });
    requests.set(requestId, { url: request.url, type });
  },
  'Network.responseReceived': ({ requestId, response }) => note(requestId, { status: response.status }),
  'Network.loadingFinished': ({ requestId }) => note(requestId, { isOver: true }),
  'Network.loadingFailed': ({ requestId, errorText }) => note(requestId, { isOver: true, error: errorText }),
};

let unread = '';
chromium.stdio[4].setEncoding('utf8').on('data', (chunk) => {
  const messages = chunk.split('\0');
  messages[0] = unread + messages[0];
  unread = messages.pop();
  for (const { id, result, error, method, params } of messages.map((text) => JSON.parse(text))) {
    if (error) replies.get(id)?.reject(new Error(error.message));
    else if (id) replies.get(id).resolve(result);
    else listeners[method]?.(params);
  }
});

const { targetId } = await send('Target.createTarget', { url: 'about:blank' });
const { sessionId: page } = await send('Target.attachToTarget', { targetId, flatten: true });
await Promise.all(['Page', 'Network', 'Runtime'].map((domain) => send(`${domain}.enable`, {}, page)));
await resize(order.width, order.height);

const { errorText } = await send('Page.navigate', { url: order.url }, page);
if (!errorText) await settle();
const seen = errorText ? {} : order.wants === 'html' ? await html() : await picture();
const answer = {
  ...seen,
  failure: errorText,
  url: await evaluate('location.href'),
  requests: [...requests.values()].filter(({ url }) => /^https?:/.test(url)),
  errors: [...errors],
};
process.stdout.write(`\n@muster-answer ${JSON.stringify(answer)}\n`, () => {
  chromium.removeAllListeners('exit').on('exit', () => {
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
    process.exit(0);
  });
  void send('Browser.close');
});

function send(method, params = {}, sessionId) {
  const id = replies.size + 1;
  replies.set(id, Promise.withResolvers());
  chromium.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
  return replies.get(id).promise;
}

function note(requestId, facts) {
  lastActivity = Date.now();
  Object.assign(requests.get(requestId) ?? {}, facts);
}

async function evaluate(expression) {
  const options = { expression, returnByValue: true, awaitPromise: true };
  return (await send('Runtime.evaluate', options, page)).result.value;
}

function resize(width, height) {
  const metrics = { width, height, deviceScaleFactor: 1, mobile: false };
  return send('Emulation.setDeviceMetricsOverride', metrics, page);
}

/** Many pages fetch their content after they have loaded, and some never stop. */
async function settle() {
  await Promise.race([load.promise, sleep(LOAD_MS)]);
  const deadline = Date.now() + LONGEST_SETTLING_MS;
  const isBusy = () =>
    requests.values().some(({ isOver }) => !isOver) || Date.now() < lastActivity + QUIET_MS;
  while (isBusy() && Date.now() < deadline) await sleep(25);
}

async function html() {
  return { html: await evaluate('document.documentElement.outerHTML') };
}

async function picture() {
  const { width, height, pageWidth, pageHeight, syntaxError } = await evaluate(
    `(${measure.toString()})(${TALLEST})`,
  );
  if (syntaxError) errors.add(syntaxError);
  const isDrawing = pageHeight === undefined;
  if (isDrawing) await resize(width, height);

  const options = { clip: { x: 0, y: 0, width, height, scale: 1 }, captureBeyondViewport: !isDrawing };
  const png = await send('Page.captureScreenshot', options, page);
  const isHeavy = png.data.length > LARGEST_PNG;
  const { data } = isHeavy ? await send('Page.captureScreenshot', { ...options, format: 'jpeg' }, page) : png;
  const image = { mediaType: isHeavy ? 'image/jpeg' : 'image/png', base64: data };
  return { picture: { image, width, height, pageWidth, pageHeight } };
}

/** Runs in the page. A drawing is scaled to fit the window; a page is taken whole, down to `tallest`. */
function measure(tallest) {
  const root = document.documentElement;
  if (!(root instanceof SVGSVGElement)) {
    const { scrollWidth: pageWidth, scrollHeight: pageHeight } = root;
    const syntaxError = document.querySelector('parsererror div')?.textContent.trim();
    return { width: innerWidth, height: Math.min(pageHeight, tallest), pageWidth, pageHeight, syntaxError };
  }
  const isSized = ['width', 'height'].every((name) => /^[^%]+$/.test(root.getAttribute(name) ?? ''));
  const box = !isSized && root.viewBox.baseVal.width ? root.viewBox.baseVal : root.getBoundingClientRect();
  const scale = Math.min(innerWidth / box.width, innerHeight / box.height);
  const [width, height] = [box.width, box.height].map((side) => Math.max(1, Math.round(side * scale) || 1));
  if (!root.viewBox.baseVal.width) root.setAttribute('viewBox', `0 0 ${box.width} ${box.height}`);
  Object.assign(root.style, { width: `${width}px`, height: `${height}px` });
  return { width, height };
}
