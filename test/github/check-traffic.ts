// Usage: node test/github/check-traffic.ts <traffic folder> <folder where GitHub's descriptions are installed>
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Description } from './schemas.ts';
import type { TrafficRecord } from './traffic.ts';

const json = ['content', 'application/json', 'schema'];

const [trafficFolder, installFolder] = process.argv.slice(2);
if (!trafficFolder || !installFolder) {
  fail(
    'Give the traffic folder, then the folder where @octokit/openapi and @octokit/openapi-webhooks are installed.',
  );
}
const records = globSync('*.jsonl', { cwd: trafficFolder })
  .flatMap((file) => readFileSync(join(trafficFolder, file), 'utf8').trim().split('\n'))
  .map((line): TrafficRecord => JSON.parse(line));
const calls = records
  .filter((record) => record.kind === 'call')
  .filter(({ route }) => route !== 'POST /graphql');
const webhooks = records.filter((record) => record.kind === 'webhook');
if (calls.length + webhooks.length === 0) {
  fail(`No traffic in ${trafficFolder}. Run the tests with MUSTER_TRAFFIC_DIR set to it.`);
}

const rest = new Description(installFolder, '@octokit/openapi');
const events = new Description(installFolder, '@octokit/openapi-webhooks');
const faults = new Set([...calls.flatMap(callFaults), ...webhooks.flatMap(webhookFaults)]);
if (faults.size > 0)
  fail(`${[...faults].join('\n')}\n\n${faults.size} mismatches with GitHub's descriptions.`);

const routeCount = new Set(calls.map(({ route }) => route)).size;
const eventCount = new Set(webhooks.map(eventName)).size;
console.log(
  `Valid: ${calls.length} calls on ${routeCount} routes, and ${webhooks.length} webhooks of ${eventCount} kinds.`,
);

function callFaults({ route, query, body, status, reply }: (typeof calls)[number]): string[] {
  const [method = '', path = ''] = route.split(' ');
  const operation = ['paths', path, method.toLowerCase()];
  if (!rest.at(operation)) return [`${route}: is not in the description`];
  // Tests send bad requests on purpose, and GitHub lists few of each route's errors.
  if (status >= 400)
    return labelled(`${route} ${status}`, rest.faults(['components', 'schemas', 'basic-error'], reply));
  if ([301, 304, 307].includes(status)) return [];

  const parameters = Object.keys(rest.at([...operation, 'parameters']) ?? {}).map(
    (index) => rest.at([...operation, 'parameters', index])?.name,
  );
  const unknown = Object.keys(query).filter((name) => !parameters.includes(name));
  const response = [...operation, 'responses', String(status)];
  return [
    ...labelled(
      `${route} query`,
      unknown.map((name) => `has no parameter ${name}`),
    ),
    ...labelled(
      `${route} request`,
      body === undefined ? [] : rest.faults([...operation, 'requestBody', ...json], body),
    ),
    ...labelled(`${route} ${status}`, rest.at(response) ? [] : ['is not in the description']),
    ...labelled(`${route} ${status}`, reply === undefined ? [] : rest.faults([...response, ...json], reply)),
  ];
}

function webhookFaults(webhook: (typeof webhooks)[number]): string[] {
  const name = eventName(webhook);
  return labelled(
    `webhook ${name}`,
    events.faults(['webhooks', name, 'post', 'requestBody', ...json], webhook.payload),
  );
}

function eventName({ name, payload }: (typeof webhooks)[number]): string {
  return [name, payload.action].filter(Boolean).join('-').replaceAll('_', '-');
}

function labelled(label: string, messages: string[]): string[] {
  return messages.map((message) => `${label}: ${message}`);
}

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}
