import { formatDollars } from '@muster/budget';
import { type ReactNode, use } from 'react';
import type { Proposal, RunLine } from '../../api.ts';
import { SessionContext } from '../session.ts';
import { useControl } from './controls.tsx';

/** Accepting names the revision that is shown, so an edit made meanwhile is never accepted unseen. */
export function TeamProposal({ line, proposal }: { line: RunLine; proposal: Proposal }): ReactNode {
  const { revision, ceiling, specialists } = proposal;
  const { mutate, isPending } = useControl(line, 'accept');
  return (
    <div className="ask">
      <div className="asked">
        <p>
          This team would cost at most <strong>{formatDollars(ceiling)}</strong>.
        </p>
        <ul>
          {specialists.map(({ name, responsibility, model, tools, ceiling: own }) => (
            <li key={name}>
              <strong>{name}</strong> {responsibility}
              <small>{[model, tools.join(', '), formatDollars(own)].join(' · ')}</small>
            </li>
          ))}
        </ul>
      </div>
      {use(SessionContext).isLocal ? (
        <p>Answer in its terminal.</p>
      ) : (
        <button className="button primary" disabled={isPending} onClick={() => mutate({ revision })}>
          Accept team
        </button>
      )}
    </div>
  );
}
