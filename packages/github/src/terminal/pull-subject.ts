import {
  type Configuration,
  type OpenSubject,
  projectInstructions,
  readerOf,
  SETTINGS_PATHS,
  type Subject,
} from '@muster/engine';
import { MusterError, type Source } from '@muster/events';
import { MAX_AGENT_FILE_BYTES } from '@muster/registry';
import type { Repository } from '@muster/workspace';
import { brief } from '../briefing/brief.ts';
import type { Access } from '../client.ts';
import { pin } from '../commands/pin.ts';
import { mirrorWith } from '../git.ts';
import { issueSchema, toRepo, toTopic } from '../inbox/payloads.ts';
import { originOf, unwritten } from '../origin.ts';
import { configurationOf } from '../repository-configuration.ts';
import { type Link, parseLink } from './link.ts';
import { explaining, HOW_TO_SIGN_IN, type Person, signIn } from './person.ts';

type Local = Parameters<OpenSubject>[0];

/** A pull request for a run in the terminal: pinned and briefed as the App would, with nothing ever written back. */
export function pullSubject(url: string): OpenSubject {
  const link = parseLink(url);
  const { pull } = link;
  if (pull === undefined)
    throw new MusterError('That is not a pull request’s address, which ends in /pull/12.');
  return async (local) => {
    const person = await signIn(local.engine.operator.env, link);
    if (!person.token) throw new MusterError(`GitHub shows CI’s logs only with a token. ${HOW_TO_SIGN_IN}`);
    return explaining(person, open(local, person, link, pull));
  };
}

async function open(local: Local, person: Person, link: Link, number: number): Promise<Subject> {
  const { engine } = local;
  const { client, token, repositoryUrl } = person;
  const access: Access = { client: () => client, token: async () => token };
  const { data: pull } = await client.rest.pulls.get({
    owner: link.owner,
    repo: link.repo,
    pull_number: number,
  });
  const named = toRepo(pull.base.repo, 0);
  const repo = { ...named, cloneUrl: new URL(`/${named.owner}/${named.name}.git`, repositoryUrl).href };

  const configuration = await configurationOf(engine, access, repo);
  const topic = toTopic(issueSchema.parse(pull));
  const pinned = await pin({ client, thread: { repo, number }, topic, message: unwritten(), configuration });
  // The person pays with their own key, so no installation's ceiling applies.
  const source = { ...pinned.source, installation: undefined };
  const { commit, base = commit } = source;
  const repository = await mirrorWith(engine, access, repo, [configuration.commit, commit, base]);
  if (source.fork) await refuseForksAgents(local, repository, source);

  return {
    root: local.root,
    url: pull.html_url,
    source,
    origin: pinned.origin,
    project: describesProject(local.configuration) ? undefined : configuration.settings.policy.project,
    siteOf: (spec) => ({
      repository,
      brief: (order) =>
        explaining(person, brief({ client, repository, spec, origin: originOf(spec), ...order })),
      instructions: () => projectInstructions(repository, configuration.commit),
      trustedCommit: configuration.commit,
    }),
  };
}

function describesProject({ chosen: { setup, build, verify, env, services } }: Configuration): boolean {
  return [setup, build, verify, env, services].some((value) => value !== undefined);
}

/** Agents and settings come from this checkout, which may be of the very pull request that is not to be trusted. */
async function refuseForksAgents(
  { root, configuration }: Local,
  repository: Repository,
  { commit, base = commit }: Source,
): Promise<void> {
  const paths = [...SETTINGS_PATHS, ...configuration.settings.policy.agentDirs];
  const start = (await repository.mergeBase(base, commit)) ?? base;
  const [here, theirs, ...trusted] = await Promise.all([
    readerOf(root)(paths),
    ...[commit, start, base].map((each) => repository.readFiles(each, paths, MAX_AGENT_FILE_BYTES)),
  ]);
  const isAmong = (files: typeof here, { path, content }: (typeof here)[number]): boolean =>
    files.some((file) => file.path === path && textOf(file.content) === textOf(content));
  const planted = here.find((file) => isAmong(theirs ?? [], file) && !isAmong(trusted.flat(), file));
  if (planted) {
    throw new MusterError(
      `This checkout has the fork’s own ${planted.path}, which would decide what the agent may do. Switch to a branch that you trust, and run it again.`,
    );
  }
}

/** A checkout may have other line endings than git stores. */
function textOf(content: Buffer | undefined): string | undefined {
  return content?.toString().replaceAll('\r\n', '\n');
}
