import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Overview } from '../../api.ts';
import { useServer } from '../server.ts';

const MOST_SHOWN = 24;

export function Running({ project }: { project?: string }): ReactNode {
  const { running = [], queued, waiting } = useServer<Overview>('/overview', { project }).data ?? {};
  return (
    <section className="card running" aria-label="Running now">
      <p>
        <span className={running.length > 0 ? 'dot live' : 'dot'} />
        <strong>{running.length} running</strong>
        {Boolean(waiting) && <span className="muted">{waiting} waiting</span>}
        {Boolean(queued) && <span className="muted">{queued} queued</span>}
      </p>
      {running.slice(0, MOST_SHOWN).map(({ id, agent, model, thinking }) => (
        <Link key={id} className="chip" href={`/runs/${id}/steps`}>
          <strong>{agent}</strong> {model} · thinking {thinking}
        </Link>
      ))}
      {running.length > MOST_SHOWN && <span className="muted">and {running.length - MOST_SHOWN} more</span>}
    </section>
  );
}
