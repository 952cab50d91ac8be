export { type Audit, audit } from './audit.ts';
export {
  type Configuration,
  type Environment,
  homeOf,
  type Operator,
  problemsIn,
  SETTINGS_PATH,
  SETTINGS_PATHS,
  settingsFrom,
  readConfiguration,
  readOperator,
  registryOf,
} from './configuration.ts';
export { type Engine, openEngine, secretsOf } from './engine.ts';
export { findAgent, requireSoundSettings } from './find-agent.ts';
export type { Finding } from './finding.ts';
export { adopt } from './local/adopt.ts';
export { artifactFolder } from './local/artifacts.ts';
export { decideLocally } from './local/decide-locally.ts';
export { localHost, localOriginOf } from './local/local-host.ts';
export { type RunOptions, userName } from './local/local-run.ts';
export type { Proposal, TeamAnswer, TeamOptions } from './local/local-team.ts';
export { type LocalMuster, openMuster } from './local/open-muster.ts';
export { projectRoot, readerOf } from './local/project-files.ts';
export type { OpenSubject, Subject } from './local/subject.ts';
export { projectInstructions } from './project-instructions.ts';
export type { CommitField } from './settings/commit.ts';
export type { Rule } from './settings/rule.ts';
export type { Settings } from './settings/resolve-settings.ts';
export { tryModel } from './try-model.ts';
