export interface Layer {
  source: string;
  path: string;
  /** Copied into the directory rather than mounted, for output that a build may delete. Files always are. */
  copied?: boolean;
}

/** What a sandbox holds besides the read-only toolchains. */
export interface Enclosure {
  /** The host folder that commands work in and may change. */
  directory: string;
  /** Where commands see it, on platforms that can move it. */
  root: string;
  /** A host folder of this enclosure's own, for its home, its `/tmp` and what is written over its layers. */
  scratch: string;
  /** Immutable host folders or files, shown at a path relative to the root. Writes to them never reach the source. */
  layers: Layer[];
  /** An immutable folder that the home starts as. Without one, the home is the scratch's `home` folder. */
  home?: string;
  /** Host paths that are visible read-only at `path`, such as git objects. */
  readOnly: { source: string; path: string }[];
  /** `~/` starts a path in the home. `PATH` goes before the toolchains' own, and there `./` is the root. */
  env: Record<string, string>;
  /** An egress proxy's socket, which becomes the only way out. Absent means no network. */
  proxySocket?: string;
}

export interface Limits {
  /** Resident, over all of a command's processes. */
  memoryBytes: number;
  /** A command's processes at once. Threads are not counted. */
  processes: number;
  /** The enclosure's directory and scratch together. */
  diskBytes: number;
  /** What one command may print. */
  outputBytes: number;
}

export interface Command {
  /** Run by bash. */
  script: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface CommandResult {
  /** 128 plus the signal's number when the command was killed. */
  exitCode: number;
  timedOut: boolean;
  durationMs: number;
  /** A host file, out of the command's reach, with standard output and error in the order written. */
  outputFile: string;
  outputBytes: number;
}

interface Service {
  /** Settles when the service exits, or the session closes. */
  ended: Promise<CommandResult>;
  stop(): Promise<CommandResult>;
}

export interface Session extends AsyncDisposable {
  /** Where commands see the enclosure's directory. */
  readonly root: string;
  /** Ends the command's whole process tree on a timeout or an abort. An abort rejects with the signal's reason. */
  run(command: Command): Promise<CommandResult>;
  /** Starts a script that lives until the session closes, on the loopback that its commands share. */
  start(script: string): Promise<Service>;
  /** Ends everything that still runs. The scratch folder is the caller's to remove. */
  close(): Promise<void>;
}

export interface Sandbox {
  open(enclosure: Enclosure): Promise<Session>;
}
