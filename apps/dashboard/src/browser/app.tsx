import { Compass } from 'lucide-react';
import { lazy, type ReactNode, Suspense } from 'react';
import { Link, Route, Switch } from 'wouter';
import type { Session } from '../api.ts';
import { AgentPage } from './agents/agent-page.tsx';
import { AgentsPage } from './agents/agents-page.tsx';
import { GatePage } from './gate-page.tsx';
import { Empty, Loaded, Loading } from './parts/states.tsx';
import { RunsPage } from './runs/runs-page.tsx';
import { Refused, useServer } from './server.ts';
import { SessionContext } from './session.ts';
import { SettingsPage } from './settings/settings-page.tsx';
import { Shell } from './shell.tsx';
import { SpendPage } from './spend/spend-page.tsx';

// It alone needs a Markdown parser.
const RunPage = lazy(async () => ({ default: (await import('./run/run-page.tsx')).RunPage }));

export function App(): ReactNode {
  const query = useServer<Session>('/session');
  const gate = query.error instanceof Refused && query.error.gate;
  if (gate) return <GatePage gate={gate} />;
  if (!query.data) {
    return (
      <main className="gate">
        <title>Muster</title>
        <Loaded query={query}>{() => null}</Loaded>
      </main>
    );
  }

  return (
    <SessionContext value={query.data}>
      <Shell>
        <Suspense fallback={<Loading />}>
          {query.data.projects.length > 0 ? <Pages /> : <NoProjects />}
        </Suspense>
      </Shell>
    </SessionContext>
  );
}

function Pages(): ReactNode {
  return (
    <Switch>
      <Route path="/" component={RunsPage} />
      <Route path="/runs/:id/:tab?">{({ id, tab }) => <RunPage key={id} id={id} tab={tab} />}</Route>
      <Route path="/spend" component={SpendPage} />
      <Route path="/agents" component={AgentsPage} />
      <Route path="/agents/:id">{({ id }) => <AgentPage id={id} />}</Route>
      <Route path="/settings" component={SettingsPage} />
      <Route>
        <title>Not found · Muster</title>
        <Empty icon={Compass} title="There is no such page">
          <Link href="/">Go to the runs</Link>
        </Empty>
      </Route>
    </Switch>
  );
}

function NoProjects(): ReactNode {
  return (
    <Empty icon={Compass} title="No repository to show">
      <title>Muster</title>
      You see the repositories that have this App installed and that you can write to. Ask an admin for write
      access, or to install the App.
    </Empty>
  );
}
