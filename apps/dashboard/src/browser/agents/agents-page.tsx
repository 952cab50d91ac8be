import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import { useHistoryState } from 'wouter/use-browser-location';
import type { AgentEntry, AgentsView, Saved } from '../../api.ts';
import { Heading } from '../parts/heading.tsx';
import { Loaded, SavedNotice } from '../parts/states.tsx';
import { withQuery } from '../server.ts';
import { useProject } from '../session.ts';
import { Problems } from './problems.tsx';
import { useAgents } from './use-agents.ts';

export function AgentsPage(): ReactNode {
  const project = useProject()?.key;
  const query = useAgents<AgentsView>('/agents');
  const outcome = useHistoryState<{ saved: Saved; verb: string } | null>();
  const [search, setSearch] = useState('');
  const matches = ({ name, description }: AgentEntry): boolean =>
    `${name} ${description}`.toLowerCase().includes(search.trim().toLowerCase());

  return (
    <>
      <Heading title="Agents">
        <input
          type="search"
          aria-label="Search agents"
          placeholder="Search agents"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Link className="button primary" href={withQuery('/agents/new', { project })}>
          <Plus /> New agent
        </Link>
      </Heading>
      {outcome?.saved && <SavedNotice {...outcome} />}
      <Loaded query={query}>
        {({ agents }) => (
          <ul className="card agents">
            {agents.filter(matches).map((agent) => (
              <Agent key={agent.id} agent={agent} project={project} />
            ))}
            {!agents.some(matches) && <li className="muted">No agent matches.</li>}
          </ul>
        )}
      </Loaded>
    </>
  );
}

function Agent({ agent, project }: { agent: AgentEntry; project?: string }): ReactNode {
  const { id, name, scope, description, tools, overrides, overriddenBy, problems, isEditable } = agent;
  return (
    <li>
      <div className="stack close">
        <div className="row">
          <Link className="title" href={withQuery(`/agents/${id}`, { project })}>
            {name}
          </Link>
          <span className={scope === 'built-in' ? 'badge' : 'badge info'}>{scope}</span>
          {overrides && <span className="muted">overrides the {overrides} one</span>}
          {overriddenBy && <span className="badge warn">overridden by the {overriddenBy} one</span>}
        </div>
        {description && <p className="muted description">{description}</p>}
        <Problems problems={problems} />
      </div>
      <span className="muted mono tools">{tools.join(', ')}</span>
      <Link
        className="button"
        aria-label={`${isEditable ? 'Edit' : 'Copy'} the ${scope} ${name}`}
        href={
          isEditable
            ? withQuery(`/agents/${id}`, { project })
            : withQuery('/agents/new', { project, from: id })
        }
      >
        {isEditable ? 'Edit' : 'Copy'}
      </Link>
    </li>
  );
}
