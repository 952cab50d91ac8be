import { redactSecrets, type RunState } from '@muster/events';
import { originOf } from '../origin.ts';

/** Made of nothing that a model wrote, so it can neither close an issue nor switch CI off. */
export function commitSubject({ spec, result }: RunState): string {
  const [first = '', ...others] = (result?.change?.files ?? []).map(({ path }) => path);
  const name = redactSecrets(first)
    .replaceAll(/[^\p{L}\p{N}./_-]/gu, '_')
    .slice(-50);
  const rest = others.length > 0 ? ` and ${others.length} more` : '';
  return `${spec.agent.reproduce ? 'Fix' : 'Update'} ${name}${rest}`;
}

export function commitMessage(state: RunState): string {
  const { spec, id } = state;
  const { number } = originOf(spec).thread;
  return `${commitSubject(state)}\n\nMade by Muster’s ${spec.agent.name} agent for ${spec.requestedBy} on #${number}.\n\nMuster-Run: ${id}`;
}
