export { createInstaller } from './create-installer.ts';
export type { Installation, InstallerOptions } from './installer.ts';
export { isManifest } from './plan.ts';
export { startProject } from './start-project.ts';
