import type { Rule } from '@muster/engine';
import type { Bot } from '../bot.ts';
import { toTopic, issueSchema } from '../inbox/payloads.ts';
import type { SignalOf } from '../inbox/signal.ts';
import { address, repositoryKey, threadKey } from '../origin.ts';
import { configurationOf } from '../repository-configuration.ts';
import { meets, roleOf } from '../roles.ts';
import { startByRule } from './start-by-rule.ts';

/** However many jobs fail, and however often they are rerun, an agent starts once for a commit. */
export async function onFailedCheck(bot: Bot, signal: SignalOf<'failed-check'>): Promise<void> {
  const { thread, name, commit } = signal;
  const { repo, number } = thread;
  const configuration = await configurationOf(bot.engine, bot.app, repo);
  const rules = configuration.settings.on.filter((rule) => isForCheck(rule, name));
  if (rules.length === 0) return;

  const client = bot.app.client(repo.installation);
  const { data: pull } = await client.rest.pulls.get({ ...address(repo), pull_number: number });
  if (pull.state !== 'open') return;
  const topic = toTopic(issueSchema.parse(pull));
  // Anyone can open a pull request between two of a public repository's own branches.
  if (pull.user.type !== 'Bot' && (await roleOf(client, repo, topic.author)) === 'none') return;

  for (const rule of rules) {
    await startByRule(bot, configuration, rule, {
      key: `${repositoryKey(repo)}/check`,
      thread,
      topic,
      commit,
      requestedBy: topic.author,
      cause: { kind: 'check', name },
    });
  }
}

/** A label counts only from someone who may give commands: triage access and issue templates can set labels too. */
export async function onLabel(bot: Bot, { thread, topic, name, sender }: SignalOf<'label'>): Promise<void> {
  const { repo } = thread;
  const configuration = await configurationOf(bot.engine, bot.app, repo);
  const { on, requiredRole } = configuration.settings;
  const label = name.toLowerCase();
  const rules = on.filter((rule) => rule.label?.some((wanted) => wanted.toLowerCase() === label));
  if (rules.length === 0) return;
  if (!meets(await roleOf(bot.app.client(repo.installation), repo, sender), requiredRole)) return;

  for (const rule of rules) {
    await startByRule(bot, configuration, rule, {
      key: `${threadKey(thread)}/label/${label}`,
      thread,
      topic,
      requestedBy: sender,
      cause: { kind: 'label', name },
    });
  }
}

/** A job's name also stands for its matrix, such as `test (22, ubuntu-latest)`. */
function isForCheck({ check_failed: wanted = false }: Rule, name: string): boolean {
  if (typeof wanted === 'boolean') return wanted;
  return wanted.some((job) => `${name} (`.toLowerCase().startsWith(`${job} (`.toLowerCase()));
}
