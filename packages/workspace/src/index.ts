export { openWorkspaces } from './open-workspaces.ts';
export { shellQuote } from '@muster/sandbox';
export { isWithin } from './raw-path.ts';
export type { CheckoutOptions, Merged, Remote, Repository, TreeEdit, TreeFile } from './repository.ts';
export {
  hasInstall,
  updatesLockfile,
  withoutInstalls,
  withoutToolInstalls,
} from './setup/install-commands.ts';
export type { PrivateRegistry } from './setup/installer.ts';
export type { Files, Output, Search, SearchMatch, Workspace } from './workspace.ts';
export type { Lease, LocalCheckout, Workspaces } from './workspaces.ts';
