export { openWorkspaces } from './open-workspaces.ts';
export type { CheckoutOptions, Merged, Remote, Repository, TreeEdit, TreeFile } from './repository.ts';
export {
  hasInstall,
  updatesLockfile,
  withoutInstalls,
  withoutToolInstalls,
} from './setup/install-commands.ts';
export { quote } from './setup/manifests.ts';
export type { PrivateRegistry } from './setup/installer.ts';
export type { Files, Output, Search, SearchMatch, Workspace } from './workspace.ts';
export type { Lease, LocalCheckout, Workspaces } from './workspaces.ts';
