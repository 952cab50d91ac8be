import type { Project, SetupReport } from '@muster/events';
import type { Enclosure, Sandbox } from '@muster/sandbox';

/** The files of one commit, with any change applied. Paths are relative to its root. */
export interface Tree {
  /** Equal for equal contents. */
  id: string;
  files: string[];
  read(path: string): Promise<Buffer | undefined>;
  blobId(path: string): string | undefined;
  /** Writes every file into an empty folder. */
  extract(directory: string): Promise<void>;
}

export interface PrivateRegistry {
  url: string;
  /** The variable that holds a bearer token, or `user:password`. */
  tokenEnv: string;
  /** The repositories that may use it, as `owner/name` or `owner/*`. */
  repositories: string[];
}

export interface InstallerOptions {
  /** Muster's data folder. Installations are kept under `setup/` in it. */
  home: string;
  sandbox: Sandbox;
  /** The host's environment. */
  env: NodeJS.ProcessEnv;
  /** Hosts on private addresses that set-up may reach, as `host` or `host:port`. */
  privateHosts?: string[];
  registries?: PrivateRegistry[];
}

export interface InstallRequest {
  /** Installations are never shared between two keys. */
  repository: string;
  /** `owner/name`, which chooses the registry credentials. */
  name?: string;
  /** Set for a fork's code, which gets no credentials and a cache of its own. */
  fork?: string;
  /** Where commands see the checkout. */
  root: string;
  project: Project;
  tree: Tree;
  /**
   * The tree before an agent changed it. If their manifests differ, `tree` is installed with scripts off and
   * only the hosts that the baseline used. Source that an agent wrote never runs with a network.
   */
  baseline?: Tree;
  signal: AbortSignal;
}

/** What to put in an enclosure. A failed installation has no layers. */
export interface Installation extends Pick<Enclosure, 'layers' | 'home' | 'env'> {
  report: SetupReport;
}

export interface Reinstallation extends Installation {
  /** The lockfiles that the package manager changed, to be written to the workspace. */
  lockfiles: { path: string; content: Buffer }[];
}

export interface Installer {
  /** A failed install is reported, not thrown. An abort rejects with the signal's reason. */
  install(request: InstallRequest): Promise<Installation>;
  /** Installs manifests that an agent changed, under the baseline's restriction, and may update lockfiles. */
  reinstall(request: InstallRequest & { baseline: Tree }): Promise<Reinstallation>;
  /** A sentence that names a missing or mismatched toolchain. */
  missingToolchain(tree: Tree, project: Project): Promise<string | undefined>;
  /** Removes installations that nothing has asked for in this long. */
  sweep(olderThanMs: number): Promise<void>;
  /** Removes a repository's installations, with those of its forks. */
  forget(repository: string): Promise<void>;
}
