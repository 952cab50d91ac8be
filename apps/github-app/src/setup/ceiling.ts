import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, readOperator, settingsFrom } from '@muster/engine';
import { DOLLAR } from '@muster/events';
import { parseDollars } from '@muster/registry';
import { parseDocument } from 'yaml';

export async function currentCeiling(env: Environment): Promise<number> {
  return settingsFrom(await readOperator(env), undefined).settings.policy.installationMonthCost / DOLLAR;
}

/** Into the operator's file, whose other settings and comments stay as they are. */
export async function saveCeiling(typed: string, env: Environment): Promise<void> {
  const dollars = parseDollars(typed.replaceAll(/(?<=\d),(?=\d{3}\b)/g, '')) / DOLLAR;
  const path = join((await readOperator(env)).home, 'muster.yml');
  const document = parseDocument(existsSync(path) ? readFileSync(path, 'utf8') : '');
  document.set('monthly_cost', dollars);
  writeFileSync(path, document.toString(), { mode: 0o600, flush: true });
}
