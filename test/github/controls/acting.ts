import type { Account, Reaction, ReactionContent, Repository } from '../state/model.ts';

export interface Acting {
  /** Who does it. Default: `maintainer`. A new login makes a new person, or a bot if it ends in `[bot]`. */
  as?: string;
}

export interface ReactionView {
  user: string;
  content: ReactionContent;
}

export function actor({ world }: Repository, { as = 'maintainer' }: Acting = {}): Account {
  return world.account(as);
}

export function viewReactions(reactions: Reaction[]): ReactionView[] {
  return reactions.map(({ user, content }) => ({ user: user.login, content }));
}
