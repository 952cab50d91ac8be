import type { Finding, Operator } from '@muster/engine';
import { plural } from '@muster/events';
import { type App, type Client, isServed } from '@muster/github';
import { Probot } from 'probot';
import { z } from 'zod';
import { connect } from './connect.ts';
import { APP_EVENTS, APP_PERMISSIONS } from './needs.ts';
import { MusterOctokit } from './octokit.ts';
import { serverOptions } from './server-options.ts';

const DELIVERIES_READ = 30;

const permissionsSchema = z.record(z.string(), z.string());
const appSchema = z.object({
  permissions: permissionsSchema,
  events: z.array(z.string()),
  html_url: z.string(),
});
type Installation = Awaited<ReturnType<Client['rest']['apps']['listInstallations']>>['data'][number];
type Permissions = z.infer<typeof permissionsSchema>;

/** Asks GitHub, as the App, whether it has what Muster needs and whether its webhooks arrive. */
export async function examineApp(operator: Operator): Promise<Finding[]> {
  const options = serverOptions(operator.env);
  const { APP_ID: appId, privateKey, WEBHOOK_SECRET: secret, baseUrl } = options;
  const probot = await new Probot({
    appId,
    privateKey,
    secret,
    baseUrl,
    logLevel: 'fatal',
    Octokit: MusterOctokit,
  }).ready();
  const connected = await connect(probot, options);
  const { slug, itself } = connected;
  const app = appSchema.parse((await itself.rest.apps.getAuthenticated()).data);
  const installations = await itself.paginate(itself.rest.apps.listInstallations, { per_page: 100 });
  return [
    { subject: 'App', status: 'ok', text: `GitHub knows it as ${slug}.` },
    ...examinePermissions(app),
    ...examineInstallations(installations, app),
    ...examineOwners(installations, operator, connected),
    await examineDeliveries(itself),
  ];
}

function examinePermissions({ permissions, events }: z.infer<typeof appSchema>): Finding[] {
  const subject = 'permissions';
  const where = 'under the App’s Permissions & events';
  const lacking = lackingIn(permissions, { ...APP_PERMISSIONS, actions: 'read' });
  // An App that may write checks hears of them, though GitHub does not always list that.
  const unheard = APP_EVENTS.filter((event) => event !== 'check_run' && !events.includes(event));
  const problems: [boolean, Finding['status'], string][] = [
    [lacking.length > 0, 'fault', `It lacks ${lacking.join(', ')}. Grant that ${where}.`],
    [unheard.length > 0, 'fault', `It does not hear ${unheard.join(', ')}. Subscribe ${where}.`],
    [permissions.actions === 'read', 'warning', `It cannot rerun flaky jobs. Grant actions: write ${where}.`],
    [
      'workflows' in permissions,
      'warning',
      `It may change workflows, which Muster never does. Take that away ${where}.`,
    ],
  ];
  const found = problems.flatMap(([isSo, status, text]) => (isSo ? [{ subject, status, text }] : []));
  return found.length > 0
    ? found
    : [{ subject, status: 'ok', text: 'It has the permissions and events that Muster needs.' }];
}

/** A permission that is added to an App reaches an installation only when its owner accepts it. */
function examineInstallations(installations: Installation[], app: z.infer<typeof appSchema>): Finding[] {
  const subject = 'installed';
  if (installations.length === 0)
    return [
      { subject, status: 'fault', text: `Nowhere yet. Install it at ${app.html_url}/installations/new` },
    ];

  const faults = installations.flatMap(({ account, permissions, suspended_at, html_url }): Finding[] => {
    const owner = account?.login ?? 'An installation';
    const lacking = lackingIn(permissionsSchema.parse(permissions), app.permissions);
    if (suspended_at)
      return [{ subject, status: 'fault', text: `${owner} has suspended it. Lift that at ${html_url}` }];
    if (lacking.length === 0) return [];
    return [
      {
        subject,
        status: 'fault',
        text: `${owner} has not accepted ${lacking.join(', ')}. Accept at ${html_url}`,
      },
    ];
  });
  return faults.length > 0
    ? faults
    : [{ subject, status: 'ok', text: `On ${plural(installations.length, 'account')}.` }];
}

/** Strangers may install a public App, so only serving nobody at all is a fault. */
function examineOwners(installations: Installation[], operator: Operator, app: App): Finding[] {
  const subject = 'owners';
  const accounts = installations.flatMap(({ account }) => account?.login ?? []);
  const { served = [], refused = [] } = Object.groupBy(accounts, (owner) =>
    isServed({ operator }, app, { owner }) ? 'served' : 'refused',
  );
  const unused = (operator.settings.owners ?? []).filter(
    (owner) => !accounts.some((account) => account.toLowerCase() === owner.toLowerCase()),
  );
  const findings: Finding[] = [];
  if (served.length > 0) findings.push({ subject, status: 'ok', text: `It works for ${served.join(', ')}.` });
  if (refused.length > 0) {
    const text = `It is installed on ${refused.join(', ')}, but will not work there. List each account that may spend under \`owners\` in the operator’s muster.yml.`;
    findings.push({ subject, status: served.length > 0 ? 'warning' : 'fault', text });
  }
  if (unused.length > 0) {
    const text = `\`owners\` lists ${unused.join(', ')}, where it is not installed. Check the spelling, since whoever has that name could spend.`;
    findings.push({ subject, status: 'warning', text });
  }
  return findings;
}

async function examineDeliveries(client: Client): Promise<Finding> {
  const subject = 'deliveries';
  const { data: deliveries } = await client.rest.apps.listWebhookDeliveries({ per_page: DELIVERIES_READ });
  const failed = deliveries.filter(({ status_code }) => status_code < 200 || status_code >= 300);
  const [latest] = deliveries;
  const [failure] = failed;
  if (!latest) {
    const text =
      'GitHub has sent none lately. Check that the App’s webhook is active, and comment `/agents` on an issue.';
    return { subject, status: 'warning', text };
  }
  if (!failure)
    return { subject, status: 'ok', text: `${deliveries.length} of the last ${deliveries.length} arrived.` };

  const count = `${failed.length} of the last ${deliveries.length} failed, most recently with “${failure.status}”.`;
  if (failure !== latest)
    return {
      subject,
      status: 'warning',
      text: `${count} The latest arrived, and the server asks again for those that it missed.`,
    };
  return { subject, status: 'fault', text: `${count} ${remedyFor(failure.status_code)}` };
}

function remedyFor(status: number): string {
  if (status === 400 || status === 401)
    return 'Make WEBHOOK_SECRET the same as the App’s webhook secret, and restart.';
  if (status === 500) return 'The server’s log has the cause.';
  if (status >= 300 && status < 500)
    return 'Make the App’s webhook URL the server’s exact address, ending in WEBHOOK_PATH.';
  return 'Start the server, and check that GitHub can reach the App’s webhook URL. On a laptop, set WEBHOOK_PROXY_URL.';
}

function lackingIn(held: Permissions, needed: Permissions): string[] {
  return Object.entries(needed)
    .filter(([name, level]) => held[name] !== level && held[name] !== 'write')
    .map(([name, level]) => `${name}: ${level}`);
}
