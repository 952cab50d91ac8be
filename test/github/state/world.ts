import { EventEmitter, setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Registration } from '../api/manifests.ts';
import type { Account, Credential, Installation, Permissions, Repository, Role } from './model.ts';

export const app = { id: 4242, slug: 'muster', clientId: 'Iv23liStandIn' };

export interface WebhookEvent {
  name: string;
  payload: { action?: string; installation: { id: number }; repository?: { id: number } };
}

/** Everything that this GitHub knows. It emits `webhook` for the App and `change` for waiting tests. */
export class World extends EventEmitter<{ webhook: [WebhookEvent]; change: [] }> {
  readonly accounts = new Map<string, Account>();
  readonly installations: Installation[] = [];
  readonly repositories: Repository[] = [];
  readonly credentials = new Map<string, Credential>();
  readonly registrations: Registration[] = [];
  readonly unknownRoutes: string[] = [];
  readonly closing = new AbortController();
  readonly directory: string;
  readonly permissions: Permissions;
  readonly bot: Account;
  readonly startedAt: string;
  url = '';
  storageUrl = '';
  // Past 2^32, as GitHub's comment and check run ids are.
  #lastId = 5_000_000_000;
  #clockOffset = 0;

  constructor(directory: string, permissions: Permissions) {
    super();
    setMaxListeners(0, this, this.closing.signal);
    this.directory = directory;
    this.permissions = permissions;
    this.bot = this.account(`${app.slug}[bot]`);
    this.startedAt = this.timestamp();
  }

  get api(): string {
    return `${this.url}/api/v3`;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  now(): number {
    return Date.now() + this.#clockOffset;
  }

  advance(milliseconds: number): void {
    this.#clockOffset += milliseconds;
  }

  /** Waits in real time, but never holds up closing. */
  async pause(milliseconds: number): Promise<void> {
    await sleep(milliseconds, undefined, { signal: this.closing.signal }).catch(() => {});
  }

  /** GitHub's times are whole seconds, so two events can share one. */
  timestamp(time = this.now()): string {
    return new Date(time).toISOString().replace(/\.\d+Z$/, 'Z');
  }

  /** Finds an account, creating it on first mention. */
  account(login: string, type: Account['type'] = login.endsWith('[bot]') ? 'Bot' : 'User'): Account {
    const account = this.accounts.get(login.toLowerCase()) ?? { id: this.nextId(), login, type };
    this.accounts.set(login.toLowerCase(), account);
    return account;
  }

  /** Also finds a repository by a name that it used to have. */
  findRepository(owner: string, name: string): Repository | undefined {
    const owned = this.repositories.filter((each) => each.owner === this.accounts.get(owner.toLowerCase()));
    return (
      owned.find((each) => each.name.toLowerCase() === name.toLowerCase()) ??
      owned.find((each) => each.formerNames.includes(name))
    );
  }
}

export function roleOf(repository: Repository, account: Account): Role {
  const role = account === repository.owner ? 'admin' : (repository.roles.get(account.login) ?? 'none');
  return role === 'none' && !repository.private ? 'read' : role;
}

export function canWrite(repository: Repository, account: Account): boolean {
  return ['admin', 'maintain', 'write'].includes(roleOf(repository, account));
}
