import { type Configuration, type Engine, SETTINGS_PATH, settingsFrom } from '@muster/engine';
import { couldBeAModel } from '@muster/models';
import type { AgentFile } from '@muster/registry';
import { isScalar, parseDocument } from 'yaml';
import type { SettingsView, SettingView } from '../api.ts';
import { refusal } from '../refusals.ts';
import { type Field, FIELDS } from './setting-fields.ts';

type Operator = Engine['operator'];

const UNLIMITED = 'unlimited';

export function settingsView(operator: Operator, configuration: Configuration): SettingsView {
  return {
    path: configuration.settingsFile?.path ?? SETTINGS_PATH,
    problems: configuration.broken?.problems ?? [],
    settings: FIELDS.map((field) => settingView(operator, field, configuration.chosen[field.key])),
  };
}

/** The file with only these keys changed. Its comments and other settings stay. An empty value unsets a key. */
export function editSettings(
  operator: Operator,
  { settingsFile, broken }: Pick<Configuration, 'settingsFile' | 'broken'>,
  changes: Record<string, string>,
): { path: string; text: string } {
  if (broken) throw refusal(409, `Mend the file first.\n${broken.message}`);
  const before = new TextDecoder().decode(settingsFile?.content);
  const document = parseDocument(before);
  const untouched = document.toString();

  for (const [key, value] of Object.entries(changes)) {
    const field = FIELDS.find((candidate) => candidate.key === key);
    if (!field) throw refusal(400, `${key} is not a setting that the dashboard changes.`);
    if (value !== '') document.set(key, allowed(operator, field, value));
    else if (document.has(key)) document.delete(key);
  }
  if (document.toString() === untouched) throw refusal(400, 'The file already has these settings.');

  const text = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return {
    path: settingsFile?.path ?? SETTINGS_PATH,
    text: before.includes('\r\n') ? text.replaceAll(/\r?\n/g, '\r\n') : text,
  };
}

function settingView(operator: Operator, field: Field, chosen: unknown): SettingView {
  const { key, label, isFree } = field;
  const { policy } = settingsFrom(operator, undefined).settings;
  const inherited = field.read(policy);
  const options = field.choices.map((value) => ({ value, ...meaningOf(operator, field, value) }));

  let value = options.find(({ meaning }) => meaning === chosen)?.value ?? '';
  if (!value && isPlain(chosen)) {
    value = field.show(chosen);
    options.push({ value, meaning: chosen, label: value, isAllowed: true });
    if (typeof chosen === 'number')
      options.sort((first, second) => Number(first.meaning) - Number(second.meaning));
  }
  return {
    key,
    label,
    isFree,
    value,
    help: field.help(policy),
    inherited: inherited === undefined ? 'automatic' : field.show(inherited),
    options: options.map((option) => ({
      value: option.value,
      label: option.label,
      isAllowed: option.isAllowed,
    })),
  };
}

/** Asks the settings' own parser, so that what is offered here can never differ from what a run gets. */
function meaningOf(
  operator: Operator,
  field: Field,
  value: string,
): { meaning: unknown; label: string; isAllowed: boolean } {
  const { chosen, settings, broken } = settingsFrom(operator, fileOf(JSON.stringify({ [field.key]: value })));
  const meaning = chosen[field.key];
  if (!isPlain(meaning)) throw refusal(400, broken?.problems[0]?.message ?? `${field.label} needs a value.`);
  if (value === UNLIMITED) return { meaning, label: 'Unlimited', isAllowed: true };
  return { meaning, label: field.show(meaning), isAllowed: field.read(settings.policy) === meaning };
}

/** The value as YAML should hold it: `true` and `3` are not text. */
function allowed(operator: Operator, field: Field, value: string): unknown {
  if (!meaningOf(operator, field, value).isAllowed)
    throw refusal(403, `${field.label}: ${value} is over the operator’s maximum.`);
  if (field.key === 'model' && !couldBeAModel(value))
    throw refusal(
      400,
      `${value} is not a model that Muster knows. Write fast, default, reasoning or provider/id.`,
    );
  const { contents } = parseDocument(value);
  return !field.isFree && isScalar(contents) ? contents.value : value;
}

function isPlain(value: unknown): value is string | number | boolean {
  return ['string', 'number', 'boolean'].includes(typeof value);
}

function fileOf(text: string): AgentFile {
  return { path: SETTINGS_PATH, bytes: text.length, content: Buffer.from(text) };
}
