import { objectionsIn, plural, type Trial } from '@muster/events';
import { Hourglass, ShieldAlert, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { RunView } from '../../api.ts';
import { Empty, Notice } from '../parts/states.tsx';
import { Diff } from './diff.tsx';
import { Fold } from './fold.tsx';
import { Markdown, Plain } from './markdown.tsx';
import { Gallery } from './pictures.tsx';
import { ReceiptCard } from './receipt-card.tsx';

export function ReportTab({ run }: { run: RunView }): ReactNode {
  const { line, report, detail, notes, gallery, proof, change, heldDiff } = run;
  return (
    <>
      {detail && (
        <Notice tone="warn">
          <Markdown text={detail} />
        </Notice>
      )}
      {notes.map((note) => (
        <Notice key={note} tone="info">
          <Markdown text={note} />
        </Notice>
      ))}
      {report === undefined ? (
        <Empty icon={Hourglass} title="No report yet">
          <p>{line.output || 'Waiting for a worker'}</p>
          <Link className="button" href={`/runs/${line.id}/steps`} replace>
            Follow its steps
          </Link>
        </Empty>
      ) : (
        <Report report={report} review={run.review} />
      )}
      {gallery.length > 0 && <Gallery runId={line.id} exhibits={gallery} />}
      {proof && <ProofCard proof={proof} isOfChange={change !== undefined} />}
      {change && (
        <section className="card">
          <header>
            <h2>Change</h2>
            <span className="muted">{change.summary}</span>
            {change.outcome && (
              <a className="end" href={change.outcome.url}>
                {change.outcome.label}
              </a>
            )}
          </header>
          <Diff diff={change.diff} />
        </section>
      )}
      {heldDiff && (
        <section className="card">
          <header>
            <h2>Held back</h2>
          </header>
          <Diff diff={heldDiff} />
        </section>
      )}
      <ReceiptCard receipt={run.receipt} />
    </>
  );
}

function Report({ report, review }: { report: string; review: RunView['review'] }): ReactNode {
  const objections = objectionsIn(review);
  const tone = objections.length > 0 ? 'warn' : 'good';
  return (
    <section className="card">
      <header>
        <h2>Report</h2>
        {review && (
          <span className={`badge ${review.verdict === 'not-reviewed' ? '' : tone}`}>{review.badge}</span>
        )}
        {review?.runId && (
          <Link className="end" href={`/runs/${review.runId}`}>
            Reviewer’s run
          </Link>
        )}
      </header>
      <div className="inside stack">
        <Markdown text={report} />
        {objections.map((objection) => (
          <Notice key={objection} tone="warn">
            <Markdown text={`**The reviewer objects:** ${objection}`} />
          </Notice>
        ))}
      </div>
      {review?.verdict === 'rewritten' && (
        <Fold summary="The report before review">
          <Markdown text={review.original} />
        </Fold>
      )}
    </section>
  );
}

function ProofCard({
  proof,
  isOfChange,
}: {
  proof: NonNullable<RunView['proof']>;
  isOfChange: boolean;
}): ReactNode {
  return (
    <section className="card">
      <header>
        {proof.status === 'proved' ? <ShieldCheck className="good" /> : <ShieldAlert className="warn" />}
        <h2>{proof.title}</h2>
      </header>
      <div className="inside">
        <Markdown text={[proof.text, ...proof.notes].join('\n\n')} />
      </div>
      {proof.before && <TrialFold label="Before the change" trial={proof.before} />}
      {proof.after && <TrialFold label={isOfChange ? 'With the change' : 'The check'} trial={proof.after} />}
    </section>
  );
}

function TrialFold({ label, trial }: { label: string; trial: Trial }): ReactNode {
  const { runs, failures, exitCode, output } = trial;
  const summary = (
    <>
      {label}
      <span className={`badge end ${failures > 0 ? 'bad' : 'good'}`}>
        {failures > 0
          ? `failed ${failures} of ${plural(runs, 'run')}, exit ${exitCode}`
          : `passed ${plural(runs, 'run')}`}
      </span>
    </>
  );
  return (
    <Fold summary={summary}>
      <Plain text={output || 'It printed nothing.'} />
    </Fold>
  );
}
