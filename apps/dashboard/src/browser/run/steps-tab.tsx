import { Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CallView, RunView, TurnView } from '../../api.ts';
import { Empty } from '../parts/states.tsx';
import { RunTable } from '../runs/run-table.tsx';
import { Diff } from './diff.tsx';
import { Fold } from './fold.tsx';
import { Markdown, Plain } from './markdown.tsx';
import { Picture } from './pictures.tsx';

export function StepsTab({ run: { turns, line } }: { run: RunView }): ReactNode {
  const hasEnded = line.endedAt !== undefined;
  return (
    <>
      {turns.length === 0 ? (
        <Empty icon={Hourglass} title={hasEnded ? 'It took no steps' : 'No steps yet'}>
          {hasEnded ? 'The report says why.' : line.output || 'Waiting for a worker'}
        </Empty>
      ) : (
        <div className="card steps">
          {turns.map((turn, index) => (
            <TurnFolds key={index} turn={turn} runId={line.id} hasEnded={hasEnded} />
          ))}
        </div>
      )}
      {line.children.length > 0 && (
        <>
          <h2>Runs that it started</h2>
          <RunTable lines={line.children} />
        </>
      )}
    </>
  );
}

function TurnFolds({
  turn,
  runId,
  hasEnded,
}: {
  turn: TurnView;
  runId: string;
  hasEnded: boolean;
}): ReactNode {
  if (turn.kind === 'message') {
    return (
      <Fold summary={<Summary name={turn.label} />}>
        <Plain text={turn.text} />
      </Fold>
    );
  }
  const { step, text, reasoning, calls } = turn;
  return (
    <>
      {reasoning && (
        <Fold summary={<Summary step={step} name="thought" about={reasoning} />}>
          <Markdown text={reasoning} />
        </Fold>
      )}
      {text && (
        <Fold summary={<Summary step={step} name="said" about={text} />}>
          <Markdown text={text} />
        </Fold>
      )}
      {calls.map((call) => (
        <Fold
          key={call.id}
          summary={
            <>
              <Summary step={step} name={call.tool} about={call.target} isCode />
              <Outcome call={call} hasEnded={hasEnded} />
            </>
          }
        >
          <CallResult call={call} runId={runId} />
        </Fold>
      ))}
    </>
  );
}

function Summary({
  step,
  name,
  about = '',
  isCode,
}: {
  step?: number;
  name: string;
  about?: string;
  isCode?: boolean;
}): ReactNode {
  return (
    <>
      <span className="step">{step}</span>
      <strong>{name}</strong>
      <span className={isCode ? 'about mono' : 'about'}>{about.slice(0, 300)}</span>
    </>
  );
}

function Outcome({ call: { result }, hasEnded }: { call: CallView; hasEnded: boolean }): ReactNode {
  if (!result)
    return (
      <span className={hasEnded ? 'badge' : 'badge info'}>{hasEnded ? 'did not finish' : 'in progress'}</span>
    );
  const hasFailed = result.status !== 'done' || Boolean(result.exitCode);
  return <span className={hasFailed ? 'badge bad' : 'badge'}>{result.outcome || result.status}</span>;
}

function CallResult({
  call: { input, result, pictures },
  runId,
}: {
  call: CallView;
  runId: string;
}): ReactNode {
  return (
    <>
      {result?.diff ? (
        <Diff diff={result.diff} />
      ) : (
        result && <Plain text={result.output || 'It gave no output.'} />
      )}
      {pictures.length > 0 && (
        <div className="pictures">
          {pictures.map((picture, index) => (
            <Picture key={index} runId={runId} {...picture} />
          ))}
        </div>
      )}
      <Fold summary="Arguments">
        <Plain text={input} />
      </Fold>
    </>
  );
}
