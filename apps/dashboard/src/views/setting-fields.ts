import { formatDollars } from '@muster/budget';
import type { Configuration } from '@muster/engine';
import { DAY_MS, formatDuration, plural, type Policy, thinkingLevelSchema } from '@muster/events';

export interface Field {
  key: keyof Configuration['chosen'];
  label: string;
  help(policy: Policy): string;
  /** The values on offer, as the file would spell them. */
  choices: string[];
  isFree?: boolean;
  /** What holds, once the operator's maximum has had its say. */
  read(policy: Policy): string | number | boolean | undefined;
  show(value: string | number | boolean): string;
}

export const FIELDS: Field[] = [
  {
    key: 'max_cost',
    label: 'Cost ceiling',
    help: ({ maxCost }) =>
      `For each run, with its children and review. Unlimited stops at the operator’s maximum, ${formatDollars(maxCost)}.`,
    choices: ['$0.10', '$0.50', '$2', 'unlimited'],
    read: (policy) => policy.cost,
    show: (micros) => formatDollars(Number(micros)),
  },
  {
    key: 'timeout',
    label: 'Time ceiling',
    help: ({ maxTimeMs }) =>
      `Waiting for a person does not count. Unlimited stops at the operator’s maximum, ${formatDuration(maxTimeMs)}.`,
    choices: ['30s', '2m', '10m', '30m', 'unlimited'],
    read: (policy) => policy.timeMs,
    show: (milliseconds) => formatDuration(Number(milliseconds)),
  },
  {
    key: 'review',
    label: 'Review',
    help: () => 'A reviewer checks each report and change before it is posted.',
    choices: ['true', 'false'],
    read: (policy) => policy.review,
    show: (isOn) => (isOn ? 'On' : 'Off'),
  },
  {
    key: 'model',
    label: 'Default model',
    help: () => 'For agents that name none: fast, default, reasoning, or provider/id.',
    choices: ['fast', 'default', 'reasoning'],
    isFree: true,
    read: (policy) => policy.model,
    show: String,
  },
  {
    key: 'thinking_level',
    label: 'Thinking level',
    help: () => 'For agents that name none. More thinking is slower and costs more.',
    choices: thinkingLevelSchema.options,
    read: (policy) => policy.thinking,
    show: String,
  },
  {
    key: 'parallel',
    label: 'Parallel agents',
    help: () => 'How many children of one run or team work at once. The rest queue.',
    choices: ['1', '2', '3', '4', '5', '6', '7', '8'],
    read: (policy) => policy.parallel,
    show: String,
  },
  {
    key: 'retention',
    label: 'Retention',
    help: () => 'How long a run keeps the detail of its steps. Its task, report and receipt stay.',
    choices: ['7d', '30d', '90d', '365d'],
    read: (policy) => policy.retentionMs,
    show: (milliseconds) => plural(Number(milliseconds) / DAY_MS, 'day'),
  },
];
