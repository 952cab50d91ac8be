import { type ReactNode, use } from 'react';
import { SessionContext, useParameter } from '../session.ts';

interface Props {
  title: string;
  /** Whether the page can show every project together. */
  spansProjects?: boolean;
  children?: ReactNode;
}

export function Heading({ title, spansProjects, children }: Props): ReactNode {
  const { projects, isLocal } = use(SessionContext);
  const [chosen, choose] = useParameter('project');
  return (
    <div className="heading">
      <title>{`${title} · Muster`}</title>
      <h1>{title}</h1>
      <select
        aria-label={isLocal ? 'Checkout' : 'Repository'}
        value={chosen ?? (spansProjects ? '' : projects[0]?.key)}
        onChange={({ target }) => choose(target.value)}
      >
        {spansProjects && <option value="">{isLocal ? 'All checkouts' : 'All repositories'}</option>}
        {projects.map(({ key, name }) => (
          <option key={key} value={key}>
            {name}
          </option>
        ))}
      </select>
      <div className="row end">{children}</div>
    </div>
  );
}
