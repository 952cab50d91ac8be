import { DIALECTS } from '../dialects/table.ts';
import { foldName, isSlipOf } from '../spelling.ts';

/** Each key that Muster reads, with the other spellings that belong to no one dialect. Case, dashes and underscores never matter. */
const SPELLINGS = {
  name: [],
  display_name: [],
  description: [],
  prompt: ['system_prompt'],
  aliases: ['alias'],
  model: ['models'],
  model_policy: [],
  thinking_level: [],
  input: [],
  output: [],
  reproduce: [],
  tools: ['tool'],
  allowed_tools: ['allow_tools', 'enabled_tools', 'available_tools'],
  disallowed_tools: [
    'disallow_tools',
    'denied_tools',
    'deny_tools',
    'disabled_tools',

    'excluded_tools',
    'blocked_tools',
    'forbidden_tools',
    'restricted_tools',
  ],
  write: [],
  read_only: [],
  permissions: [],
  permission_mode: [],
  hooks: [],
  mcp_servers: [],
  github: [],
  agents: ['subagents', 'allowed_agents'],
  mode: [],
  kind: [],
  target: [],
  user_invocable: [],
  disable_model_invocation: [],
  infer: [],
  disabled: [],
  enabled: [],
  requires_env: [],
  required_capabilities: [],
  capabilities: [],
  fallback_model: [],
  token_ceiling: [],
  max_turns: [],
  max_steps: [],
  max_output_tokens: ['max_tokens'],
  max_cost: [],
  timeout: [],
  timeout_mins: ['timeout_minutes'],
} satisfies Record<string, string[]>;

export type Key = keyof typeof SPELLINGS;

const KEYS = new Map(
  (Object.keys(SPELLINGS) as Key[]).flatMap((key) => {
    const borrowed = DIALECTS.flatMap(({ keys }) => keys?.[key] ?? []);
    return [key, ...SPELLINGS[key], ...borrowed].map((spelling) => [foldName(spelling), key] as const);
  }),
);

/** Keys whose value is a sentence, which people write without a thought for YAML. */
export const PROSE_KEYS: Key[] = ['name', 'display_name', 'description', 'prompt'];

/** Keys whose loss would widen access or spend. */
export const RESTRICTING_KEYS: Key[] = [
  'tools',
  'allowed_tools',
  'disallowed_tools',
  'write',
  'read_only',
  'permissions',
  'permission_mode',
  'hooks',
  'user_invocable',
  'disable_model_invocation',
  'disabled',
  'requires_env',
  'required_capabilities',
  'max_turns',
  'max_steps',
  'max_output_tokens',
  'max_cost',
  'token_ceiling',
  'timeout',
  'timeout_mins',
];

/** Keys that an agent can do without, so a value that cannot be read is only reported. */
export const OPTIONAL_KEYS: Key[] = [
  ...PROSE_KEYS,
  'aliases',
  'model',
  'thinking_level',
  'input',
  'output',
  'fallback_model',
];

const RESTRICTING_WORDS = [
  /permission|readonly|(white|black|block|deny|allow)list/,
  /^((dis)?allow|deny|denied|forbid|restrict|sandbox)/,
  /^(no|can)(write|edit|bash|shell)/,
  /^(no|only|banned|permitted|approved)tools/,
  /^tools?(allow|den|disallow|restrict|access|polic|exclu|block|only|set)/,
];

export function keyFor(spelling: string): Key | undefined {
  return KEYS.get(foldName(spelling));
}

/** The restricting key that an unknown one was probably meant to be. */
export function intendedKey(spelling: string): Key | undefined {
  const folded = foldName(spelling);
  return RESTRICTING_KEYS.find((key) => isSlipOf(folded, foldName(key)));
}

export function soundsRestricting(spelling: string): boolean {
  const key = keyFor(spelling);
  if (key) return RESTRICTING_KEYS.includes(key);
  return (
    RESTRICTING_WORDS.some((words) => words.test(foldName(spelling))) || intendedKey(spelling) !== undefined
  );
}

/** Which keys also count one level down. Copilot keeps other products' settings under `metadata`. */
export function keysReadUnder(parent: string): Key[] {
  if (foldName(parent) === 'metadata') return [...RESTRICTING_KEYS, 'agents', 'aliases', 'thinking_level'];
  return ['allowed_tools', 'disallowed_tools', 'permissions', 'read_only'];
}
