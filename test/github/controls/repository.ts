import type { Commit } from '../git/commit-object.ts';
import type { BranchRules } from '../git/ref-rules.ts';
import { fullName, webUrl } from '../payloads/repositories.ts';
import { type Files, moveRef } from '../state/branches.ts';
import { type JobOptions, addJob } from '../state/jobs.ts';
import type { Repository, Role } from '../state/model.ts';
import { openPull } from '../state/pulls.ts';
import { deselect, forkOf, renameRepository, suspend, uninstall } from '../state/repositories.ts';
import { addThread, announceThread, isPull } from '../state/threads.ts';
import { app } from '../state/world.ts';
import { type Acting, actor } from './acting.ts';
import { CheckHandle, type CheckOptions, addOtherCheck } from './check.ts';
import { IssueHandle } from './issue.ts';
import { PullRequestHandle } from './pull-request.ts';
import { type PushOptions, commitOf, push, readFile } from './push.ts';

export interface IssueOptions extends Acting {
  title?: string;
  body?: string;
}

export interface PullRequestOptions extends IssueOptions {
  /** Committed to the branch first. Leave out to open a branch that is already pushed. */
  files?: Files;
  message?: string;
  /** Default: `change-<number>`. */
  branch?: string;
  base?: string;
  /** From the author's fork. The author is then `contributor` by default. */
  fork?: boolean;
  draft?: boolean;
}

/** A live view of a repository. Wherever a ref or branch is optional, it is the default branch. */
export class RepositoryHandle {
  readonly id: number;
  readonly owner: string;
  /** The bare repository on disk. */
  readonly gitDirectory: string;
  readonly #repository: Repository;

  constructor(repository: Repository) {
    this.#repository = repository;
    this.id = repository.id;
    this.owner = repository.owner.login;
    this.gitDirectory = repository.git.directory;
  }

  get name(): string {
    return this.#repository.name;
  }

  get fullName(): string {
    return fullName(this.#repository);
  }

  get cloneUrl(): string {
    return `${webUrl(this.#repository)}.git`;
  }

  get installationId(): number {
    if (!this.#repository.installation) throw new Error(`The App is not installed on ${this.fullName}.`);
    return this.#repository.installation.id;
  }

  branches(): string[] {
    return [...this.#repository.branches.keys()];
  }

  head(ref?: string): string {
    return commitOf(this.#repository, ref);
  }

  file(path: string, ref?: string): string | undefined {
    return readFile(this.#repository, path, ref);
  }

  paths(ref?: string): string[] {
    return this.#repository.git.readTree(this.head(ref), '-r').map(({ path }) => path);
  }

  /** Newest first. */
  commits(ref?: string): Commit[] {
    const { git } = this.#repository;
    return git
      .commitsOf([this.head(ref)])
      .toReversed()
      .map((sha) => git.readCommit(sha));
  }

  /** Check runs on every commit, oldest first. */
  checks(): CheckHandle[] {
    return this.#repository.checks.map((check) => new CheckHandle(check));
  }

  /** The App's own check runs. */
  botChecks(): CheckHandle[] {
    return this.checks().filter((check) => check.app === app.slug);
  }

  pullRequests(): PullRequestHandle[] {
    return this.#repository.threads.filter(isPull).map((thread) => new PullRequestHandle(thread));
  }

  openIssue(options: IssueOptions = {}): IssueHandle {
    const user = actor(this.#repository, options);
    const thread = addThread(this.#repository, user, { title: 'An issue', ...options });
    announceThread(thread, 'opened', user);
    return new IssueHandle(thread);
  }

  openPullRequest(options: PullRequestOptions): PullRequestHandle {
    const repository = this.#repository;
    const { files, message, fork, title = 'A change', body, draft } = options;
    const { branch = `change-${repository.threads.length + 1}`, base = repository.defaultBranch } = options;
    const user = actor(repository, { as: options.as ?? (fork ? 'contributor' : undefined) });
    const headRepository = fork ? forkOf(repository, user) : repository;
    if (files) push(headRepository, branch, files, { as: user.login, message, from: this.head(base) });
    return new PullRequestHandle(
      openPull(repository, user, { title, body, draft, headRepository, head: branch, base }),
    );
  }

  /** Returns the new commit. A new branch starts at `from`. */
  push(files: Files, options: PushOptions & { branch?: string; from?: string } = {}): string {
    return push(this.#repository, options.branch ?? this.#repository.defaultBranch, files, options);
  }

  deleteBranch(branch: string, acting?: Acting): void {
    this.head(branch);
    moveRef(this.#repository, `refs/heads/${branch}`, null, actor(this.#repository, acting));
  }

  /** An Actions job for a push to a branch. */
  addJob(options: JobOptions & { branch?: string }): CheckHandle {
    const repository = this.#repository;
    const { branch = repository.defaultBranch } = options;
    const sha = this.head(branch);
    const trigger = { event: 'push' as const, sha, testedSha: sha, branch, headRepository: repository };
    return new CheckHandle(addJob(repository, trigger, options));
  }

  addCheck(options: CheckOptions & { ref?: string }): CheckHandle {
    return addOtherCheck(this.#repository, this.head(options.ref), options);
  }

  protect(branch: string, rules: BranchRules = { pullRequestsOnly: true }): void {
    this.#repository.rules[branch] = rules;
  }

  setRole(login: string, role: Role): void {
    this.#repository.roles.set(this.#repository.world.account(login).login, role);
  }

  rename(name: string): void {
    renameRepository(this.#repository, name, actor(this.#repository, { as: 'admin' }));
  }

  /** Suspends the whole installation, or lifts that. */
  suspend(isSuspended = true): void {
    suspend(this.#repository.world, this.#repository.installation!, isSuspended);
  }

  /** Takes this one repository out of its installation. */
  deselect(): void {
    deselect(this.#repository, this.#repository.installation!);
  }

  /** Deletes the whole installation, for its other repositories too. */
  uninstall(): void {
    const { world, installation } = this.#repository;
    if (!installation) throw new Error(`The App is not installed on ${this.fullName}.`);
    uninstall(world, installation, world.account('admin'));
  }
}
