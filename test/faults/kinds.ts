import type { Incoming } from '../github/api/route.ts';

/** One route serves several stages of a run, and these words in a body tell which. */
const STAGES = {
  '**Applied**': 'applied',
  '[receipt]': 'result',
  'Proposed team': 'team card',
  '[skip ci]': 'run branch',
};
const SPEAKERS = { 'You design a team': 'planner', '"tools":[{': 'agent' };

/** What a request is, without what differs from run to run. */
export function kindOf({ method, url, headers, content }: Incoming): string {
  const body = content.toString();
  const event = headers['x-github-event'];
  if (event) return `webhook: ${[event, JSON.parse(body).action].filter(Boolean).join('.')}`;
  if (url.pathname.endsWith('/messages')) {
    const speaker = firstIn(body, SPEAKERS) ?? 'reviewer';
    return `model: ${speaker === 'agent' && body.includes('Your responsibility') ? 'specialist' : speaker}`;
  }

  const route = decodeURIComponent(url.pathname)
    .replace(/^\/api(\/v3)?(\/repos\/[^/]+\/[^/]+)?/, '')
    .replace(/(?<=heads\/muster\/).*/, '…')
    .replaceAll(/\b([0-9a-f]{40}|\d+)\b/g, 'n');
  const stage = firstIn(body, STAGES);
  return `${method} ${route || '/'}${stage ? ` (${stage})` : ''}`;
}

function firstIn(body: string, labels: Record<string, string>) {
  return Object.entries(labels).find(([words]) => body.includes(words))?.[1];
}
