import { formatDollars } from '@muster/budget';
import { plural } from '@muster/events';
import { ChevronRight, CornerDownRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { RunLine } from '../../api.ts';
import { Ask, Controls } from '../parts/controls.tsx';
import { TeamProposal } from '../parts/team-proposal.tsx';
import { Status } from '../parts/status.tsx';
import { Ago, Duration } from '../parts/time.tsx';

export function RunTable({ lines }: { lines: RunLine[] }): ReactNode {
  return (
    <div className="card">
      <table className="runs">
        <thead>
          <tr>
            <th className="state">Status</th>
            <th className="who">Agent</th>
            <th>Task and output</th>
            <th className="thread">Thread</th>
            <th className="number cost">Cost</th>
            <th className="number duration">Duration</th>
            <th className="actions">
              <span className="unseen">Actions</span>
            </th>
          </tr>
        </thead>
        {lines.map((line) => (
          <tbody key={line.id}>
            <Rows line={line} depth={0} />
          </tbody>
        ))}
      </table>
    </div>
  );
}

function Rows({ line, depth }: { line: RunLine; depth: number }): ReactNode {
  const { id, agent, role, model, place, question, change, children } = line;
  // A reviewer's task is its whole case file.
  const task = role === 'reviewer' ? 'Review the result' : line.task;
  // Nearly every run has a reviewer, which alone is not worth a second row.
  const [choice, setChoice] = useState<boolean>();
  const isOpen = choice ?? children.some((child) => child.role !== 'reviewer');

  return (
    <>
      <tr className={depth > 0 ? 'child' : undefined}>
        <td className="state">
          <Status line={line} />
        </td>
        <td className="who">
          <div className="name" style={{ marginLeft: Math.max(0, depth - 1) * 14 }}>
            {depth > 0 && <CornerDownRight className="muted" />}
            <Link href={`/runs/${id}`}>{agent}</Link>
            {!['agent', 'child', 'specialist', agent].includes(role) && <span className="badge">{role}</span>}
            {children.length > 0 && (
              <button
                className="expander"
                aria-expanded={isOpen}
                aria-label={`${plural(children.length, 'run')} that ${agent} started`}
                onClick={() => setChoice(!isOpen)}
              >
                {children.length}
                <ChevronRight />
              </button>
            )}
          </div>
          {depth === 0 && <small title={model}>{model.replace(/^[^/]*\//, '')}</small>}
        </td>
        <td className="words">
          <Link href={`/runs/${id}`} tabIndex={-1}>
            {(depth === 0 || line.role === 'child') && <span>{task}</span>}
            <small className={change?.problem ? 'bad' : undefined}>
              {change?.problem ?? (plainly(line.output) || task)}
            </small>
          </Link>
        </td>
        <td className="thread">
          {depth === 0 && (
            <>
              {place.url ? <a href={place.url}>{place.name}</a> : <span>{place.name}</span>}
              <small>
                {line.person} · <Ago time={line.createdAt} />
              </small>
            </>
          )}
        </td>
        <td className="number cost">{formatDollars(line.totalCost)}</td>
        <td className="number duration">
          <Duration line={line} />
        </td>
        <td className="actions">
          <Controls line={line} isBrief />
        </td>
      </tr>
      {question && !line.isStopping && (
        <tr className="asking">
          <td colSpan={7}>
            <Ask key={question.callId} line={line} question={question} />
          </td>
        </tr>
      )}
      {line.proposal && (
        <tr className="asking">
          <td colSpan={7}>
            <TeamProposal line={line} proposal={line.proposal} />
          </td>
        </tr>
      )}
      {isOpen && children.map((child) => <Rows key={child.id} line={child} depth={depth + 1} />)}
    </>
  );
}

/** The commonest marks of Markdown are only noise in one line of text. */
function plainly(markdown: string): string {
  if (/^(?:```json )?\{/.test(markdown)) return 'Answered in JSON';
  return markdown.replaceAll(/`+|\*\*|(?<=^| )#{1,6} /g, '');
}
