import { formatDollars } from '@muster/budget';
import { ArrowLeft, ScrollText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunLine, RunView } from '../../api.ts';
import { Ask, Controls } from '../parts/controls.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { Status } from '../parts/status.tsx';
import { TeamProposal } from '../parts/team-proposal.tsx';
import { Ago, Duration } from '../parts/time.tsx';
import { useServer } from '../server.ts';
import { ReportTab } from './report-tab.tsx';
import { SetupTab } from './setup-tab.tsx';
import { StepsTab } from './steps-tab.tsx';
import { Transcript } from './transcript.tsx';

const TABS = [
  { name: 'report', label: 'Report', Tab: ReportTab },
  { name: 'steps', label: 'Steps', Tab: StepsTab },
  { name: 'setup', label: 'Prompt & setup', Tab: SetupTab },
  {
    name: 'transcript',
    label: (
      <>
        <ScrollText /> Transcript
      </>
    ),
    Tab: Transcript,
  },
];

export function RunPage({ id, tab = 'report' }: { id: string; tab?: string }): ReactNode {
  const query = useServer<RunView>(`/runs/${encodeURIComponent(id)}`);
  const Tab = TABS.find(({ name }) => name === tab)?.Tab ?? ReportTab;
  return (
    <>
      <title>{`${query.data?.name ?? 'Run'} ${id} · Muster`}</title>
      <Link href="/" className="back">
        <ArrowLeft /> Runs
      </Link>
      <Loaded query={query}>
        {(run) => (
          <>
            <RunHeading run={run} />
            {run.line.change?.problem && <Notice tone="bad">{run.line.change.problem}</Notice>}
            {asking(run.line).map(
              (line) =>
                line.question && (
                  <Ask key={line.id + line.question.callId} line={line} question={line.question} />
                ),
            )}
            {run.line.proposal && <TeamProposal line={run.line} proposal={run.line.proposal} />}
            <nav className="tabs" aria-label="Parts of the run">
              {TABS.map(({ name, label }) => (
                <Link
                  key={name}
                  href={`/runs/${id}/${name}`}
                  replace
                  aria-current={name === tab ? 'page' : undefined}
                >
                  {label}
                </Link>
              ))}
            </nav>
            <Tab run={run} />
          </>
        )}
      </Loaded>
    </>
  );
}

function RunHeading({ run: { line, name, ending, related, receipt } }: { run: RunView }): ReactNode {
  const { place } = line;
  return (
    <div className="run-heading">
      <div>
        <h1>
          {name} <span className="muted">{ending}</span>
        </h1>
        <div className="facts">
          <Status line={line} />
          {place.url ? <a href={place.url}>{place.name}</a> : <span>{place.name}</span>}
          <span>
            for {line.person}, <Ago time={line.createdAt} />
          </span>
          <span>
            <Duration line={line} />
          </span>
          <span>
            {formatDollars(receipt.costMicros)} of {formatDollars(receipt.ceilingMicros)}
          </span>
          {related.map(({ label, id }) => (
            <span key={label}>
              {label} <Link href={`/runs/${id}`}>{id}</Link>
            </span>
          ))}
        </div>
      </div>
      <Controls line={line} />
    </div>
  );
}

function asking(line: RunLine): RunLine[] {
  return [...(line.question && !line.isStopping ? [line] : []), ...line.children.flatMap(asking)];
}
