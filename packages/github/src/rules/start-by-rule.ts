import { findAgent, type Rule } from '@muster/engine';
import { MusterError, type Source } from '@muster/events';
import { runId } from '@muster/lifecycle';
import type { Bot } from '../bot.ts';
import type { Client } from '../client.ts';
import { pin } from '../commands/pin.ts';
import { runsIn } from '../commands/request.ts';
import { requireRoomIn } from '../commands/thread-limit.ts';
import { address, type Origin, type Repo, type Thread, threadKey, type Topic, unwritten } from '../origin.ts';
import { reply } from '../publish/reply.ts';
import type { PinnedConfiguration } from '../repository-configuration.ts';
import { RUN_TRAILER } from '../views/commit-message.ts';
import { problemReply } from '../views/replies.ts';

/** Nobody chose to spend on this run, so it gets less than one that a person asks for. */
const DEFAULT_COST = 1_000_000;

const TASKS = {
  check: 'CI has failed on this pull request. Do your job on that failure.',
  label: 'Do your job on this thread.',
};

export interface Occasion {
  /** With the agent and the commit, this names the run. */
  key: string;
  thread: Thread;
  topic: Topic;
  /** The head that it is about. Once that has moved, nothing starts. */
  commit?: string;
  requestedBy: string;
  cause: NonNullable<Origin['rule']>;
}

/** A rule that cannot be followed says so once in a thread, rather than at every push. */
export async function startByRule(
  bot: Bot,
  configuration: PinnedConfiguration,
  rule: Rule,
  occasion: Occasion,
): Promise<void> {
  const { thread, requestedBy } = occasion;
  try {
    await start(bot, configuration, rule, occasion);
  } catch (error) {
    if (!(error instanceof MusterError)) throw error;
    const problem = `The \`on:\` rule for \`${rule.agent}\` started nothing. ${error.message}`;
    await reply(
      bot,
      thread,
      `rule/${threadKey(thread)}/${runId(problem)}`,
      problemReply(requestedBy, problem),
    );
  }
}

async function start(
  bot: Bot,
  configuration: PinnedConfiguration,
  rule: Rule,
  occasion: Occasion,
): Promise<void> {
  const { thread, topic, requestedBy, cause } = occasion;
  const client = bot.app.client(thread.repo.installation);
  const { source, origin } = await pin({ client, thread, topic, message: unwritten(), configuration });
  if (occasion.commit && occasion.commit !== source.commit) return;

  const objection = await objectionTo(client, thread.repo, source);
  if (objection && cause.kind === 'check') return;
  if (objection) throw new MusterError(`${objection} Comment \`/${rule.agent}\` to start it yourself.`);

  const agent = findAgent(configuration, rule.agent);
  const earlier = await runsIn(bot, thread, agent.name);
  const isCovered = earlier.some(
    ({ spec, result }) => spec.source.commit === source.commit && (!result || cause.kind === 'check'),
  );
  if (isCovered) return;

  const { policy, ruleDayCost } = configuration.settings;
  const budget = rule.max_cost ?? Math.min(DEFAULT_COST, agent.maxCost ?? policy.cost);
  const id = runId(`${occasion.key}/${agent.name}/${source.commit}`);
  await requireRoomIn(bot, thread, id);
  await bot.lifecycle.start({
    id,
    agent,
    task: rule.task ?? TASKS[cause.kind],
    requestedBy,
    thread: threadKey(thread),
    source,
    policy: { ...policy, ruleDayCost },
    options: { budget: Math.min(budget, policy.maxCost) },
    origin: { ...origin, rule: cause },
  });
}

async function objectionTo(
  client: Client,
  repo: Repo,
  { fork, base, commit }: Source,
): Promise<string | undefined> {
  if (fork) return 'Rules never run on a fork’s code.';
  if (!base) return undefined;
  const { data } = await client.rest.git.getCommit({ ...address(repo), commit_sha: commit });
  return data.message.includes(`\n${RUN_TRAILER}: `) ? 'Rules never run on Muster’s own commits.' : undefined;
}
