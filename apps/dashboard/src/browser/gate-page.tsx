import type { ReactNode } from 'react';
import type { Gate } from '../api.ts';
import icon from './icon.svg';
import { Notice } from './parts/states.tsx';
import { BASE, withQuery } from './server.ts';
import { useParameter } from './session.ts';

const PROBLEMS = new Map([
  ['expired', 'That sign-in took too long, or was started in another browser. Try again.'],
  ['declined', 'GitHub did not sign you in, because the request was cancelled.'],
  [
    'refused',
    'GitHub did not complete the sign-in. If it happens again, the operator should check GITHUB_CLIENT_SECRET.',
  ],
]);

export function GatePage({ gate }: { gate: Gate }): ReactNode {
  return (
    <main className="gate">
      <title>Sign in · Muster</title>
      <div className="card gate-card">
        <img src={icon} alt="" width={40} height={40} />
        {gate.gate === 'github' && <SignIn />}
        {gate.gate === 'token' && <NeedsToken />}
        {gate.gate === 'unconfigured' && <Unconfigured missing={gate.missing} />}
      </div>
    </main>
  );
}

function SignIn(): ReactNode {
  const [problem = ''] = useParameter('problem');
  const next = problem ? undefined : location.pathname + location.search;
  return (
    <>
      <h1>Sign in to Muster</h1>
      <p className="muted">
        You will see the runs, spend and agents of the repositories that you can write to.
      </p>
      {PROBLEMS.has(problem) && <Notice tone="bad">{PROBLEMS.get(problem)}</Notice>}
      <a className="button primary large" href={withQuery(`${BASE}/auth/sign-in`, { next })}>
        Sign in with GitHub
      </a>
    </>
  );
}

function NeedsToken(): ReactNode {
  return (
    <>
      <h1>Open the link from your terminal</h1>
      <p className="muted">
        <code>muster dashboard</code> prints a link that holds a token. Each start makes a new one, so an
        older link no longer works.
      </p>
    </>
  );
}

function Unconfigured({ missing }: { missing: string[] }): ReactNode {
  const state = (name: string): ReactNode => (
    <>
      <code>{name}</code>{' '}
      <span className={`badge ${missing.includes(name) ? 'warn' : 'good'}`}>
        {missing.includes(name) ? 'not set' : 'set'}
      </span>
    </>
  );
  return (
    <>
      <h1>Sign-in is not set up yet</h1>
      <p className="muted">
        The dashboard stays closed until the operator has done this. Runs on GitHub work without it.
      </p>
      <ol className="instructions">
        <li>
          {state('PUBLIC_URL')}
          <p>
            The address that people open Muster at, such as <code>{location.origin}</code>.
          </p>
        </li>
        <li>
          {state('GITHUB_CLIENT_ID')}
          <p>The client ID on the App’s settings page on GitHub.</p>
        </li>
        <li>
          {state('GITHUB_CLIENT_SECRET')}
          <p>A client secret, generated on the same page.</p>
        </li>
        <li>
          Add a callback URL there, and restart Muster.
          <p>
            <code>{`${location.origin}${BASE}/auth/callback`}</code>
          </p>
        </li>
      </ol>
    </>
  );
}
