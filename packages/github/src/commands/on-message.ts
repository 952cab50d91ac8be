import { readConfiguration } from '@muster/engine';
import type { Bot } from '../bot.ts';
import { type Client, isFinal } from '../client.ts';
import type { SignalOf } from '../inbox/signal.ts';
import { repositoryKey, threadKey } from '../origin.ts';
import { acknowledge, refuse, reply } from '../publish/reply.ts';
import { configurationOf, type PinnedConfiguration } from '../repository-configuration.ts';
import { meets, roleOf } from '../roles.ts';
import { commentsOn } from '../thread-comments.ts';
import { problemReply } from '../views/replies.ts';
import { answerByReply } from './answer.ts';
import { stop } from './definitions/stop.ts';
import { type CommentContext, parseComment } from './grammar/index.ts';
import type { Request } from './request.ts';
import { runAgent } from './run.ts';
import { type Command, definitionOf } from './table.ts';
import { ThreadIsFull } from './thread-limit.ts';

const COULD_BE_A_COMMAND = /(?<!\w)[@/]\w/;

/** Admits a message: finds its commands, checks that its author may give them, and hands each to its handler. */
export async function onMessage(bot: Bot, signal: SignalOf<'message'>, attempt: number): Promise<void> {
  const { thread, sender, message } = signal;
  if (!COULD_BE_A_COMMAND.test(signal.body.replaceAll('_', ' '))) return answerByReply(bot, signal);

  const client = bot.app.client(thread.repo.installation);
  const keyOf = (what: string): string => `${threadKey(thread)}/${message.place}/${message.id}/${what}`;
  const checkedRole = roleOf(client, thread.repo, sender);
  // A stop needs no settings, so it does not wait for them, and is done even if they cannot be read.
  const stopped = checkedRole.then((found) =>
    found === 'none' ? undefined : stopAtOnce(bot, signal, keyOf),
  );
  const [role, people, configuration] = await Promise.all([
    checkedRole,
    peopleIn(client, signal),
    configurationOf(bot.engine, bot.app, thread.repo),
    stopped,
  ]).finally(() => stopped);

  const commands = newCommands(signal, { agents: configuration.registry.names(), app: bot.app.slug, people });
  if (commands.length === 0) return answerByReply(bot, signal);
  const { requiredRole } = configuration.settings;
  if (!meets(role, requiredRole)) return refuse(bot, thread, sender, requiredRole);

  const acknowledged = attempt === 1 ? acknowledge(bot, thread, message) : undefined;
  for (const command of commands.filter(({ kind }) => kind !== 'stop')) {
    await carryOut(requestFor(bot, client, signal, configuration, keyOf(identityOf(command))), command);
  }
  await acknowledged;
}

/** As far as can be told without reading the repository: its own agents are known only once they have run. */
export async function isForMuster({ engine, app }: Bot, signal: SignalOf<'message'>): Promise<boolean> {
  const { registry } = await readConfiguration(engine.operator, async () => []);
  const runs = await engine.store.runs.list({ repository: repositoryKey(signal.thread.repo), limit: 200 });
  const agents = [...registry.names(), ...runs.map(({ agent }) => agent)];
  return newCommands(signal, { agents, app: app.slug }).length > 0;
}

async function stopAtOnce(
  bot: Bot,
  signal: SignalOf<'message'>,
  keyOf: (what: string) => string,
): Promise<void> {
  for (const command of newCommands(signal, { agents: [], app: bot.app.slug })) {
    if (command.kind === 'stop')
      await stop.handle({ ...signal, bot, key: keyOf(identityOf(command)) }, command);
  }
}

function requestFor(
  bot: Bot,
  client: Client,
  signal: SignalOf<'message'>,
  configuration: PinnedConfiguration,
  key: string,
): Request {
  return { ...signal, bot, client, configuration, key, say: (body) => reply(bot, signal.thread, key, body) };
}

async function carryOut(request: Request, command: Command): Promise<void> {
  try {
    if (command.kind === 'run') await runAgent(request, command);
    else if (command.kind === 'invalid') await request.say(`@${request.sender} ${command.message}`);
    else await definitionOf(command.kind)?.handle(request, command);
  } catch (error) {
    if (!isFinal(error)) throw error;
    const { bot, thread, sender, key } = request;
    // Answering each refused command would keep a loop going.
    const subject = error instanceof ThreadIsFull ? `${threadKey(thread)}/${error.message}` : key;
    await reply(bot, thread, subject, problemReply(sender, error.message));
  }
}

/** Of an edited message, only the commands that the edit added. */
function newCommands({ body, before }: SignalOf<'message'>, context: CommentContext): Command[] {
  const old = new Set(before === undefined ? [] : parseComment(before, context).map(identityOf));
  return parseComment(body, context).filter((command) => !old.has(identityOf(command)));
}

/** Rewording a task does not make it a new command. */
function identityOf(command: Command): string {
  if (command.kind === 'run') return `run ${command.agent}`;
  if ('name' in command) return `${command.kind} ${command.name}`;
  if ('target' in command) return `${command.kind} ${command.target ?? ''}`;
  return 'role' in command ? `${command.kind} ${command.role}` : command.kind;
}

/** If one of them has an agent's name as their login, `@name` means the person. */
async function peopleIn(
  client: Client,
  { thread, topic, sender, body }: SignalOf<'message'>,
): Promise<string[]> {
  if (!body.includes('@')) return [];
  const comments = await commentsOn(client, thread);
  return [topic.author, sender, ...comments.flatMap(({ user }) => user?.login ?? [])];
}
