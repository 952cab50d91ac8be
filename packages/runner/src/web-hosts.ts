import type { Question } from '@muster/events';
import { ask } from './ask-person.ts';
import { judge } from './permissions/index.ts';
import { matchesName } from './permissions/patterns.ts';
import { rulesOf } from './rules.ts';
import type { Runtime } from './runtime.ts';

const QUESTION = 'May it contact these web hosts? An address can carry anything that it has read.';

interface Visit {
  callId: string;
  tool: string;
  /** The addresses that a person approved for this very call. */
  approved: string[];
}

/** Why each address that may not be contacted may not. A person is asked once for all the hosts that are new. */
export async function refusalsOf(runtime: Runtime, visit: Visit, urls: URL[]): Promise<Map<URL, string>> {
  const rules = rulesOf(runtime.journal.state.spec);
  const refusals = new Map<URL, string>();
  const doubtful: URL[] = [];
  for (const url of urls) {
    const { effect, reason } = await judge(rules, { tool: visit.tool, subjects: [url.href] });
    // Only the settings, which are the first layer, can vouch for a host. An agent's own rules cannot.
    const isVouchedFor = rules[0]?.some(
      (rule) =>
        rule.effect === 'allow' &&
        ['web_fetch', visit.tool].includes(rule.tool) &&
        matchesName(rule, url.href),
    );
    if (effect === 'deny') refusals.set(url, reason);
    else if ((effect === 'ask' || !isVouchedFor) && !visit.approved.includes(url.href)) doubtful.push(url);
  }

  const answers = answersSoFar(runtime);
  const hosts = [...new Set(doubtful.map(({ host }) => host))]
    .filter((host) => !answers.has(host))
    .toSorted();
  if (hosts.length > 0) {
    const question: Question = {
      callId: visit.callId,
      kind: 'approval',
      text: QUESTION,
      target: hosts.join('\n'),
    };
    const { approved } = await ask(runtime, question);
    for (const host of hosts) answers.set(host, approved);
  }
  const advice = runtime.canAsk
    ? 'A person said no.'
    : 'Nobody is there to ask, and `web.allowed_hosts` does not list it.';
  for (const url of doubtful.filter(({ host }) => !answers.get(host))) {
    refusals.set(url, `${url.host} is not an allowed host. ${advice}`);
  }
  return refusals;
}

/** A yes lasts for the conversation, and a no for the run. */
function answersSoFar({ earlier, journal }: Runtime): Map<string, boolean> {
  const before = earlier.flatMap(({ questions }) => questions.filter(({ answer }) => answer?.approved));
  return new Map(
    [...before, ...journal.state.questions].flatMap(({ question: { kind, text, target = '' }, answer }) =>
      answer && kind === 'approval' && text === QUESTION
        ? target.split('\n').map((host) => [host, answer.approved] as const)
        : [],
    ),
  );
}
