import {
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleSlash,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunLine } from '../../api.ts';

const LIMITS: Partial<Record<string, string>> = {
  'cost-limit': 'Cost limit',
  'time-limit': 'Time limit',
  'step-limit': 'Step limit',
  loop: 'Looped',
};

export function Status({ line }: { line: RunLine }): ReactNode {
  const [label, tone, Icon] = lookOf(line);
  return (
    <span className={`status ${tone}`}>
      <Icon className={Icon === LoaderCircle ? 'spin' : undefined} />
      {label}
    </span>
  );
}

function lookOf({
  status,
  reason,
  isStopping,
  isProposing,
  question,
}: RunLine): [string, string, LucideIcon] {
  const limit = reason && LIMITS[reason];
  if (limit) return [limit, 'warn', TriangleAlert];
  if (isStopping) return ['Stopping', 'plain', LoaderCircle];
  if (question || isProposing) return ['Needs you', 'warn', CirclePause];
  switch (status) {
    case 'queued':
      return ['Queued', 'plain', CircleDashed];
    case 'running':
      return ['Running', 'info', LoaderCircle];
    case 'waiting':
      return ['Waiting', 'plain', CirclePause];
    case 'completed':
      return ['Completed', 'good', CircleCheck];
    case 'failed':
      return ['Failed', 'bad', CircleX];
    case 'cancelled':
      return ['Stopped', 'plain', CircleSlash];
  }
}
