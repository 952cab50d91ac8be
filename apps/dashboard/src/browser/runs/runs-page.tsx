import { keepPreviousData } from '@tanstack/react-query';
import { Inbox, SearchX } from 'lucide-react';
import { type ReactNode, use } from 'react';
import { Link, useSearchParams } from 'wouter';
import type { RunsPage as Page } from '../../api.ts';
import { Heading } from '../parts/heading.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { useServer, withQuery } from '../server.ts';
import { SessionContext } from '../session.ts';
import { Filters } from './filters.tsx';
import { RunTable } from './run-table.tsx';
import { Running } from './running.tsx';

export function RunsPage(): ReactNode {
  const parameters = Object.fromEntries(useSearchParams()[0]);
  const { project, state, agent, person, search, before } = parameters;
  const query = useServer<Page>('/runs', parameters, { placeholderData: keepPreviousData });
  const isFiltered = Boolean(state ?? agent ?? person ?? search ?? before);

  return (
    <>
      <Heading title="Runs" spansProjects />
      <Running project={project} />
      <Filters project={project} shown={query.data?.lines} />
      <Loaded query={query}>
        {(page) => {
          if (page.lines.length === 0) return isFiltered ? <NoMatch project={project} /> : <NoRuns />;
          return (
            <>
              <RunTable lines={page.lines} />
              {(before ?? page.before) && (
                <nav className="row end" aria-label="Pages" onClick={() => scrollTo(0, 0)}>
                  {before && (
                    <Link className="button" href={withQuery('/', { ...parameters, before: undefined })}>
                      Newest
                    </Link>
                  )}
                  {page.before && (
                    <Link className="button" href={withQuery('/', { ...parameters, before: page.before })}>
                      Older
                    </Link>
                  )}
                </nav>
              )}
            </>
          );
        }}
      </Loaded>
    </>
  );
}

function NoMatch({ project }: { project?: string }): ReactNode {
  return (
    <Empty icon={SearchX} title="No run matches">
      <p>Search looks at agents, people, models, threads, and how each task and report begins.</p>
      <Link className="button" href={withQuery('/', { project })}>
        Clear the filters
      </Link>
    </Empty>
  );
}

function NoRuns(): ReactNode {
  return (
    <Empty icon={Inbox} title="No runs yet">
      {use(SessionContext).isLocal ? (
        <p>
          Try <code>muster run explorer "How is this project laid out?"</code> and it will show here as it
          works.
        </p>
      ) : (
        <p>
          Comment <code>@debugger why is this failing?</code> on a pull request, and the run will show here as
          it works.
        </p>
      )}
    </Empty>
  );
}
