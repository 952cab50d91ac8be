import { type Answer, MusterError, type Question, type ToolResult } from '@muster/events';
import type { z } from 'zod';

export interface ToolContext {
  callId: string;
  signal: AbortSignal;
  /** For tools that return many paths: false for one that the rules keep from this agent. */
  mayRead(path: string): boolean;
  /** Puts a question to a person. The run waits, and the call is made again once there is an answer. */
  ask(question: Omit<Question, 'callId'>): Promise<Answer>;
  /** Why each of these web addresses may not be contacted, if it may not. It can `ask`, so the effect must be `read`. */
  refusalsOf(urls: URL[]): Promise<Map<URL, string>>;
}

export interface Tool<Input = unknown> {
  name: string;
  /** What agent files and rules call it, where that is a name that providers do not take. */
  listedAs?: string;
  description: string;
  input: z.ZodType<Input>;
  /** Shown to the model in place of `input`, for a tool that checks its own arguments. */
  inputSchema?: Record<string, unknown>;
  /**
   * Calls that `read` run together, and again after a crash. So do those that `wait` for a person or a child.
   * Those that `write` or `execute` run one at a time, and are never repeated.
   */
  effect: 'read' | 'wait' | 'write' | 'execute';
  /** The path, pattern or command, as people see it. */
  target(input: Input): string;
  /** What rules are matched against, when that is more than the target: a path as given and where it leads. */
  subjects?(input: Input): Promise<string[]>;
  /** A `MusterError` thrown here becomes a failed result that the model reads. */
  execute(input: Input, context: ToolContext): Promise<ToolResult>;
}

/** A rule or a person refused something that a call turned out to need. */
export class Denied extends MusterError {}
