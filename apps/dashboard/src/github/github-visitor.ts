import {
  type Bot,
  configurationOf,
  mayCommand,
  meets,
  proposeFile,
  type Repo,
  repositoryKey,
  retryRun,
  roleOf,
} from '@muster/github';
import type { Project } from '../api.ts';
import type { Need, ProjectFiles, Visitor } from '../backend.ts';
import { notFound, refusal } from '../refusals.ts';

export interface Writable {
  repo: Repo;
  isAdmin: boolean;
}

/** `onStale` is told when GitHub turns out no longer to agree with `writable`. */
export function githubVisitor(bot: Bot, login: string, writable: Writable[], onStale: () => void): Visitor {
  function repoOf({ key }: Project): Repo {
    const found = writable.find(({ repo }) => repositoryKey(repo) === key);
    if (!found) throw notFound();
    return found.repo;
  }

  async function require(repo: Repo, need: Need): Promise<void> {
    const lacking = await lackingRole(bot, repo, login, need);
    if (!lacking) return;
    onStale();
    throw refusal(403, `This needs ${lacking} access to ${repo.owner}/${repo.name}.`);
  }

  async function open(repo: Repo): Promise<ProjectFiles> {
    const configuration = await configurationOf(bot.engine, bot.app, repo);
    const shared = writable.find(
      (other) => other.repo.owner === repo.owner && other.repo.name === '.github',
    )?.repo;
    const sharedRoot = `${repo.owner}/.github/`;
    return {
      configuration,
      folders: {
        repository: configuration.settings.policy.agentDirs[0],
        organisation: shared && `${sharedRoot}agents`,
      },
      async save({ scope, path, ...edit }) {
        if (scope === 'repository') {
          return {
            path,
            pullRequest: await proposeFile(bot, repo, {
              ...edit,
              path,
              base: configuration.commit,
              by: login,
            }),
          };
        }
        if (!shared) throw notFound();
        await require(shared, 'write');
        return {
          path,
          pullRequest: await proposeFile(bot, shared, {
            ...edit,
            path: path.slice(sharedRoot.length),
            by: login,
          }),
        };
      },
    };
  }

  return {
    login,
    projects: writable.map(projectOf).sort((first, second) => first.name.localeCompare(second.name)),
    require: (project, need) => require(repoOf(project), need),
    open: (project) => open(repoOf(project)),
    retry: (state, project) => retryRun(bot, repoOf(project), state, login),
    async decide(id, decision) {
      if (!(await bot.lifecycle.decide(id, decision, login)))
        throw refusal(409, 'That change has already been decided on, or a follow-up has replaced it.');
    },
  };
}

function projectOf({ repo, isAdmin }: Writable): Project {
  return { key: repositoryKey(repo), name: `${repo.owner}/${repo.name}`, url: repo.htmlUrl, isAdmin };
}

async function lackingRole(bot: Bot, repo: Repo, login: string, need: Need): Promise<string | undefined> {
  if (need === 'command') {
    const { allowed, requiredRole } = await mayCommand(bot, repo, login);
    return allowed ? undefined : requiredRole;
  }
  return meets(await roleOf(bot.app.client(repo.installation), repo, login), need) ? undefined : need;
}
