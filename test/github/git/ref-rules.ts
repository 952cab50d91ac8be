import { type BareRepository, noCommit } from './bare-repository.ts';

/** A branch with any rules also refuses force-pushes and deletion. */
export interface BranchRules {
  pullRequestsOnly?: boolean;
  signedCommits?: boolean;
}

export interface PushPolicy {
  rules: Record<string, BranchRules>;
  mayChangeWorkflows: boolean;
}

export interface RefUpdate {
  ref: string;
  before: string;
  after: string;
}

export const workflowRefusal = 'refusing to allow a GitHub App to create or update workflow';

/** Why GitHub would refuse this update, by git or by the API. */
export function objectionTo(git: BareRepository, update: RefUpdate, policy: PushPolicy): string | undefined {
  if (update.ref.startsWith('refs/pull/')) return 'deny updating a hidden ref';
  const rules = policy.rules[update.ref.replace('refs/heads/', '')];
  const broken = rules && brokenRule(git, update, rules);
  if (broken) return `Protected branch update failed for ${update.ref}. ${broken}`;
  if (policy.mayChangeWorkflows || update.after === noCommit) return undefined;

  const [workflow] = git.lines([
    'log',
    '--format=',
    '--name-only',
    update.after,
    '--not',
    '--branches',
    '--',
    '.github/workflows',
  ]);
  return workflow && `${workflowRefusal} \`${workflow}\` without \`workflows\` permission`;
}

function brokenRule(
  git: BareRepository,
  { before, after }: RefUpdate,
  rules: BranchRules,
): string | undefined {
  if (after === noCommit) return 'Cannot delete this branch';
  if (rules.pullRequestsOnly) return 'Changes must be made through a pull request.';
  if (before !== noCommit && !git.isAncestor(before, after)) return 'Cannot force-push to this branch';
  const added = git.lines(['rev-list', after, '--not', before === noCommit ? '--branches' : before]);
  const unsigned = rules.signedCommits && added.some((sha) => !git.readCommit(sha).signed);
  return unsigned ? 'Commits must have verified signatures.' : undefined;
}
