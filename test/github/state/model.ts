import type { BareRepository } from '../git/bare-repository.ts';
import type { BranchRules } from '../git/ref-rules.ts';
import type { World } from './world.ts';

export type Role = 'admin' | 'maintain' | 'write' | 'triage' | 'read' | 'none';
export type Permissions = Record<string, 'read' | 'write'>;

export interface Account {
  id: number;
  login: string;
  type: 'User' | 'Bot' | 'Organization';
}

export interface Installation {
  id: number;
  account: Account;
  deleted: boolean;
  suspendedAt?: string;
}

export interface Credential {
  token: string;
  account: Account;
  expiresAt: number;
  /** Absent from a personal token. */
  grant?: { installation: Installation; permissions: Permissions; repositories?: Repository[] };
}

export interface Repository {
  world: World;
  id: number;
  owner: Account;
  name: string;
  formerNames: string[];
  private: boolean;
  defaultBranch: string;
  createdAt: string;
  pushedAt?: string;
  parent?: Repository;
  installation?: Installation;
  git: BareRepository;
  /** Branch tips as last announced, from which a push is worked out. */
  branches: Map<string, string>;
  rules: Record<string, BranchRules>;
  roles: Map<string, Role>;
  threads: Thread[];
  checks: Check[];
  statuses: CommitStatus[];
  runs: WorkflowRun[];
}

export interface Thread {
  repository: Repository;
  id: number;
  number: number;
  title: string;
  body: string | null;
  user: Account;
  locked: boolean;
  labels: { id: number; name: string }[];
  createdAt: string;
  updatedAt: string;
  closedAt: string | null;
  comments: Comment[];
  reactions: Reaction[];
  pull?: Pull;
}

export interface Pull {
  id: number;
  draft: boolean;
  head: { repository: Repository; ref: string; sha: string };
  base: { ref: string; sha: string };
  /** The test merge, or null when the branches conflict. */
  mergeSha: string | null;
  size: { commits: number; additions: number; deletions: number; changed_files: number };
  reviews: Review[];
}

export type PullThread = Thread & { pull: Pull };

export interface Review {
  id: number;
  user: Account;
  body: string;
  state: 'COMMENTED' | 'APPROVED' | 'CHANGES_REQUESTED' | 'PENDING';
  commit: string;
  submittedAt: string;
}

export interface Comment {
  thread: Thread;
  id: number;
  user: Account;
  body: string;
  earlierBodies: string[];
  createdAt: string;
  lastEdit?: { at: string; by: Account };
  reactions: Reaction[];
  inline?: Placement & { reviewId: number; inReplyTo?: number };
}

export interface Placement {
  path: string;
  line: number;
  startLine?: number;
  side: 'LEFT' | 'RIGHT';
  commit: string;
  hunk: string;
}

export const reactionContents = [
  '+1',
  '-1',
  'laugh',
  'confused',
  'heart',
  'hooray',
  'rocket',
  'eyes',
] as const;
export type ReactionContent = (typeof reactionContents)[number];

export interface Reaction {
  id: number;
  user: Account;
  content: ReactionContent;
  createdAt: string;
}

export const conclusions = [
  'success',
  'failure',
  'neutral',
  'cancelled',
  'skipped',
  'timed_out',
  'action_required',
] as const;
export type Conclusion = (typeof conclusions)[number];

export interface Annotation {
  path: string;
  start_line: number;
  end_line: number;
  start_column?: number;
  end_column?: number;
  annotation_level: 'notice' | 'warning' | 'failure';
  message: string;
  title?: string;
  raw_details?: string;
}

export interface Check {
  repository: Repository;
  id: number;
  suiteId: number;
  /** The slug of the App that owns it. */
  app: string;
  name: string;
  sha: string;
  status: 'queued' | 'in_progress' | 'completed';
  conclusion: Conclusion | null;
  externalId: string;
  detailsUrl?: string;
  startedAt: string;
  completedAt: string | null;
  output: { title: string | null; summary: string | null; text: string | null };
  annotations: Annotation[];
  actions: { label: string; description: string; identifier: string }[];
  job?: Job;
}

export interface Step {
  command: string;
  /** As the runner prints it. */
  shell?: string;
  env?: Record<string, string>;
}

export interface Job extends Step {
  run: WorkflowRun;
  attempt: number;
  earlier?: (Step & { exitCode?: number })[];
  stepName: string;
  labels: string[];
  log: string;
  logExpired: boolean;
}

export interface WorkflowRun {
  id: number;
  suiteId: number;
  name: string;
  path: string;
  event: 'pull_request' | 'push';
  sha: string;
  branch: string;
  headRepository: Repository;
  /** What the checkout step checked out: for a pull request, its test merge. */
  testedSha: string;
  attempt: number;
  createdAt: string;
}

export interface CommitStatus {
  id: number;
  sha: string;
  context: string;
  state: 'error' | 'failure' | 'pending' | 'success';
  description?: string;
  targetUrl?: string;
  createdAt: string;
}
