// What the server sends and the browser shows. Types only, so that neither loads the other's code.
import type { Receipt } from '@muster/budget';
import type { AgentDefinition, Micros, ModelChoice, Proof, Review, ToolResult, Usage } from '@muster/events';
import type { Problem } from '@muster/registry';
import type { RunSummary, Tally } from '@muster/store';

export type Scope = AgentDefinition['scope'];

/** A repository on GitHub, or a checkout on this machine. */
export interface Project {
  key: string;
  name: string;
  url?: string;
  isAdmin: boolean;
}

export interface Session {
  login: string;
  isLocal: boolean;
  projects: Project[];
}

/** What stands between someone and the dashboard. */
export type Gate = { gate: 'github' | 'token' } | { gate: 'unconfigured'; missing: string[] };

export interface RunLine extends RunSummary {
  place: { name: string; url?: string };
  /** With its children's. */
  totalCost: Micros;
  canRetry: boolean;
  proposal?: Proposal;
  children: RunLine[];
}

/** A team that awaits an answer. */
export interface Proposal {
  revision: number;
  ceiling: Micros;
  specialists: { name: string; responsibility: string; model: string; tools: string[]; ceiling: Micros }[];
}

export interface RunsPage {
  lines: RunLine[];
  /** Asks for the next page. */
  before?: number;
}

export interface Overview {
  running: Pick<RunSummary, 'id' | 'agent' | 'model' | 'thinking'>[];
  queued: number;
  waiting: number;
}

export interface CallView {
  id: string;
  tool: string;
  target: string;
  input: string;
  result?: Omit<ToolResult, 'images' | 'pictures'>;
  pictures: PictureView[];
}

/** The picture itself is asked for by its digest. */
export interface PictureView {
  digest: string;
  subject?: string;
}

/** The digests of a subject's pictures. */
export interface ExhibitView {
  subject: string;
  before?: string;
  latest: string;
}

export type TurnView =
  | { kind: 'message'; label: string; text: string }
  | { kind: 'step'; step: number; text: string; reasoning: string; calls: CallView[] };

export interface RunView {
  line: RunLine;
  name: string;
  /** Follows the name: "found the cause and has a fix". */
  ending?: string;
  related: { label: string; id: string }[];
  report?: string;
  detail?: string;
  /** Things to know beside the report, in Markdown. */
  notes: string[];
  review?: Review & { badge: string; runId?: string };
  proof?: Proof & { title: string; text: string };
  change?: { summary: string; diff: string; outcome?: { label: string; url: string } };
  heldDiff?: string;
  gallery: ExhibitView[];
  receipt: Receipt;
  turns: TurnView[];
  setup: {
    task: string;
    agent: Pick<AgentDefinition, 'name' | 'description' | 'scope'>;
    model: ModelChoice;
    tools: string[];
    steps: { used: number; most: number; isFixed: boolean };
    timeCeilingMs: number;
    commit: string;
    usage: Usage;
    system?: string;
  };
}

export interface Spend {
  days: { day: number; cost: Micros }[];
  agents: Tally[];
  models: Tally[];
  people: Tally[];
  /** The daily ceiling, when only one repository is in view. */
  dayCeiling?: Micros;
  ceilings: { name: string; period: 'today' | 'this month'; spent: Micros; ceiling: Micros }[];
}

export interface SettingView {
  key: string;
  label: string;
  help: string;
  /** As it would be written in the file. Empty when the file does not set it. */
  value: string;
  /** What holds when the file does not set it. */
  inherited: string;
  /** Any text is taken, and the options are only suggestions. */
  isFree?: boolean;
  options: { value: string; label: string; isAllowed: boolean }[];
}

export interface SettingsView {
  path: string;
  problems: Problem[];
  settings: SettingView[];
}

export interface AgentEntry {
  id: string;
  name: string;
  scope: Scope;
  path: string;
  description: string;
  tools: string[];
  models: string[];
  overrides?: Scope;
  overriddenBy?: Scope;
  problems: Problem[];
  isEditable: boolean;
}

export interface AgentsView {
  agents: AgentEntry[];
  /** Where this person can create one. */
  scopes: Scope[];
  /** The text that a new one starts from. */
  template: string;
}

export interface AgentSource {
  entry: AgentEntry;
  text: string;
  /** Sent back with an edit, so that someone else's is never overwritten. */
  version: string;
}

/** Locally the file is written, and there is no pull request. */
export interface Saved {
  path: string;
  pullRequest?: { number: number; url: string };
}
