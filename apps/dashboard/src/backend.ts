import type { Configuration, Engine } from '@muster/engine';
import type { Decision, RunState } from '@muster/events';
import type { Lifecycle } from '@muster/lifecycle';
import type { Context, Hono } from 'hono';
import type { Gate, Project, Saved, Scope } from './api.ts';

/** What differs between the App's dashboard and a local one. */
export interface Backend {
  engine: Engine;
  lifecycle: Lifecycle;
  isLocal: boolean;
  /** Where the browser has the pages from. A request to act must come from there. */
  origin(context: Context): string | undefined;
  /** Routes under `/auth` that let someone in and out. */
  auth: Hono;
  admit(context: Context): Promise<Visitor | Gate>;
  /** Aborts when the server is shutting down. */
  closing: AbortSignal;
  log(error: unknown): void;
}

/** `command` is whatever role a project asks of those who start a run. */
export type Need = 'write' | 'command' | 'admin';

/** One person, and all that they can reach. */
export interface Visitor {
  login: string;
  projects: Project[];
  /** Checks afresh, and throws a refusal. */
  require(project: Project, need: Need): Promise<void>;
  decide(id: string, decision: Decision): Promise<void>;
  /** Gives the new run's id. Asking again gives the same one. */
  retry(state: RunState, project: Project): Promise<string>;
  open(project: Project): Promise<ProjectFiles>;
}

export interface ProjectFiles {
  configuration: Configuration;
  /** The folder for new agents in each scope that this person can change. */
  folders: Partial<Record<Scope, string>>;
  save(edit: FileEdit): Promise<Saved>;
}

interface FileEdit {
  scope: Scope;
  path: string;
  /** Absent deletes the file. */
  text?: string;
  title: string;
}

export interface Visit {
  Variables: { visitor: Visitor };
}
