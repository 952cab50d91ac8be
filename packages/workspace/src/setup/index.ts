export { createInstaller } from './create-installer.ts';
export type { Installation, InstallerOptions } from './installer.ts';
export { startProject } from './start-project.ts';
