export { createInstaller } from './create-installer.ts';
export type {
  Installation,
  Installer,
  InstallerOptions,
  InstallRequest,
  PrivateRegistry,
  Tree,
} from './installer.ts';
export { startProject } from './start-project.ts';
