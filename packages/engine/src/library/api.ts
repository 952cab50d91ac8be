// The package's public types. They are written out, and import nothing of ours, so that no internal shape is promised.
import type { ZodType } from 'zod';

export type Effect = 'allow' | 'ask' | 'deny';
export type Thinking = 'off' | 'minimal' | 'low' | 'medium' | 'high' | 'xhigh' | 'max';

/** Ceilings for a run with its children and its review. Each call is reserved first, so none is passed. */
export interface Budget {
  /** US dollars. Default: the settings' `max_cost`, which is 2. */
  usd?: number;
  inputTokens?: number;
  outputTokens?: number;
  totalTokens?: number;
  /** A cheaper model to drop to once 60% of the dollars are spent, or when no dearer call fits. */
  fallbackModel?: string;
}

/** What an agent may spend and do. */
export interface Limits {
  budget?: Budget;
  timeMs?: number;
  /** Rules by tool, or by tool and pattern: `{ bash: { '*': 'ask', 'npm test *': 'allow' } }`. */
  permissions?: Record<string, Effect | Record<string, Effect>>;
}

/** An agent defined in code. It is what an agent file says, with zod in place of JSON Schema. */
export interface Agent<Input = unknown, Output = unknown> extends Limits {
  name: string;
  /** Its instructions. */
  prompt: string;
  /** What it does and when to call it. */
  description?: string;
  /** Muster's tools, plugins' and MCP servers' as `server/tool`. Default: none. */
  tools?: string[];
  /** Whom it may delegate to with the `task` tool. Default: anyone. */
  agents?: string[];
  /** `fast`, `default`, `reasoning` or `provider/id`. */
  model?: string;
  thinking?: Thinking;
  maxSteps?: number;
  /** In one reply. */
  maxOutputTokens?: number;
  input?: ZodType<unknown, Input>;
  output?: ZodType<Output>;
  /** What an agent that calls it must have, as a tool or among its `capabilities`. */
  requiredCapabilities?: string[];
  capabilities?: string[];
}

/** A tool in the AI SDK's shape, so what its `tool()` makes is one. It runs in your process, outside the sandbox. */
export interface Tool {
  description?: string | ((options: never) => string);
  /** A zod schema of an object, or any other that the AI SDK takes. */
  inputSchema: object;
  /** Gives text or a JSON value. What it throws goes to the model as a failure. */
  execute?(input: never, options: never): unknown;
}

export interface Plugin {
  agents?: Agent[];
  /** By the name that agents list under `tools`. */
  tools?: Record<string, Tool>;
}

export interface WorkerOptions {
  /** The project that agents work on, and whose agent files and settings are read. Default: the current folder. */
  directory?: string;
  /** Where model keys and `MUSTER_HOME` are read from. Default: `process.env`. */
  env?: Record<string, string | undefined>;
  plugins?: Plugin[];
}

export interface MusterOptions extends WorkerOptions {
  /** Added to the built-in agents and the project's files, and hiding any of the same name. */
  agents?: Agent[];
  /**
   * Where runs are carried out: here, which is the default; in a process each; or by whichever `startWorker` has the
   * same PostgreSQL URL.
   */
  isolation?: 'in-process' | 'subprocess' | { queue: string };
}

export interface Question {
  /** An `approval` takes yes or no, and a `question` takes words. */
  kind: 'approval' | 'question';
  text: string;
  /** The command, path or arguments that need approving. */
  target?: string;
  options?: string[];
}

export type Status = 'completed' | 'failed' | 'cancelled';
export type Reason = 'done' | 'cost-limit' | 'time-limit' | 'step-limit' | 'loop' | 'stopped' | 'error';

/** Something that happened in a run, or in one that it started. `at` is milliseconds since 1970. */
export type RunEvent = { runId: string; at: number } & (
  | { type: 'subagent_start'; agent: string; model: string; tools: string[] }
  | { type: 'tool_started'; callId: string; tool: string; target: string }
  | { type: 'tool_finished'; callId: string; status: 'done' | 'failed' | 'denied'; output: string }
  | { type: 'subagent_step'; step: number; calls: { tool: string; target: string }[] }
  | { type: 'model_dropped'; model: string }
  | { type: 'subagent_end'; status: Status; reason: Reason; report: string; costUsd: number }
);

export interface Watchers {
  /** Stops the run, which still gives a result. */
  signal?: AbortSignal;
  onEvent?(event: RunEvent): void;
  /** Only `true` approves, and words answer a `question`. Without this, every answer is no. */
  onQuestion?(question: Question): boolean | string | Promise<boolean | string>;
}

/** Its budget and time replace the agent's own, key by key. Its rules can only tighten the agent's. */
export interface RunOptions<Input = unknown, Output = unknown> extends Limits, Watchers {
  /** A name, or a definition for this run alone. */
  agent: string | Agent<Input, Output>;
  task?: string;
  /** For an agent that declares an `input`. */
  input?: NoInfer<Input>;
  model?: string;
  /** `ultra` also has an agent that can delegate fan its work out. */
  thinking?: Thinking | 'ultra';
  /** Whether the report is reviewed. Default: the settings', which is true. */
  review?: boolean;
  /** Appended to the agent's prompt. */
  instructions?: string;
  /** The id of an earlier run of this agent, to go on from its transcript. */
  resume?: string;
}

/** Plain data. Costs and tokens include the run's children and its review. */
export interface RunResult<Output = unknown> {
  id: string;
  agent: string;
  status: Status;
  reason: Reason;
  /** For any reason but `done`: the cause. */
  detail?: string;
  report: string;
  /** The value of an agent that declares an `output`, if it gave one. */
  output?: Output;
  costUsd: number;
  tokens: { input: number; output: number };
  /** What it changed, in a copy of the project. `apply` puts that in your files. */
  change?: { files: string[]; diff: string };
  proof?: { status: 'proved' | 'qualified' | 'flaky' | 'none'; command?: string; notes: string[] };
  review?: { verdict: 'approved' | 'rewritten' | 'not-reviewed'; objections: string[] };
  /** The path of its whole log, one event a line. */
  transcript: string;
  /** The agents that it delegated to. */
  children: RunResult[];
}

/** The AI SDK's `ToolLoopAgent`. */
export interface SdkAgent {
  readonly version: 'agent-v1';
  readonly id: string | undefined;
  readonly settings: object;
}

/** For each call of the tool, which is a run of its own. */
export interface AsToolOptions extends Limits, Omit<Watchers, 'signal'> {
  /** What the calling model reads. Default: the agent's. */
  description?: string;
  review?: boolean;
  /** Hears each result whole. The calling model gets only the report. */
  onResult?(result: RunResult): void;
}

export interface TypedToolOptions<Input> extends AsToolOptions {
  /** What the calling model sends, in place of `{ prompt }`. */
  input: ZodType<Input>;
  /** Turns that into the task. Default: it is given as JSON. */
  prompt?(input: Input): string;
}

/** An AI SDK tool. It gives the agent's report, and throws when the run does not complete. */
export interface AgentTool<Input> {
  description: string;
  inputSchema: ZodType<Input>;
  execute(input: Input, options?: { abortSignal?: AbortSignal }): Promise<string>;
}

export interface TeamProposal {
  specialists: { role: string; task: string; model: string; tools: string[]; after: string[]; usd: number }[];
  /** The most that it can cost, with planning, merging and review. */
  totalUsd: number;
}

export interface TeamOptions extends Watchers {
  objective: string;
  budget?: Pick<Budget, 'usd'>;
  review?: boolean;
  /** True runs the team and false cancels it. Words have it planned again, with them as a note. */
  onProposal(proposal: TeamProposal): boolean | string | Promise<boolean | string>;
}

export interface Muster extends AsyncDisposable {
  /** Rejects only when the run cannot start. Once it has, any ending is a result. */
  run<Input = unknown, Output = unknown>(options: RunOptions<Input, Output>): Promise<RunResult<Output>>;
  /** Adds an agent, or a plugin's agents and tools, for later runs. */
  register(addition: Agent | Plugin): void;
  /** Every agent that can be run by name, and what is wrong with any agent file or the settings. */
  agents(): {
    agents: { name: string; description: string; tools: string[] }[];
    problems: { path: string; line?: number; message: string }[];
  };
  /** Makes an agent into a tool for the AI SDK's `generateText`, `streamText` or agents. */
  asTool<Input>(agent: string | Agent | SdkAgent, options: TypedToolOptions<Input>): AgentTool<Input>;
  asTool<Input>(agent: Agent<Input> & { input: object }, options?: AsToolOptions): AgentTool<Input>;
  asTool(agent: string | Agent | SdkAgent, options?: AsToolOptions): AgentTool<{ prompt: string }>;
  /** Has a team planned for an objective, and runs it only if `onProposal` accepts it. In-process only. */
  team(options: TeamOptions): Promise<RunResult>;
  /** Puts a run's change in your files. With any conflict it throws, and writes nothing. */
  apply(runId: string): Promise<void>;
  /** Stops the runs that are going, waits for their results, and closes the store. */
  close(): Promise<void>;
}

export interface Worker extends AsyncDisposable {
  /** Hands its unfinished runs back to the queue. */
  close(): Promise<void>;
}

/** What the `run` of a code agent's `index.ts` is given. */
export interface CodeAgentContext<Input = unknown> {
  task: string;
  /** Already checked against the manifest's `input`. */
  input: Input;
  /** The folder's Markdown files, by name without `.md`. */
  prompts: Record<string, string>;
  /** One metered call of the agent's model. */
  generate: (request: string | { prompt: string; system?: string }) => Promise<string>;
  /** Calls a tool that the manifest lists, under the run's rules. Rejects when that fails or is denied. */
  tool: (name: string, input?: object) => Promise<string>;
}
