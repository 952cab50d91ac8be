import type { Decision, Question } from '@muster/events';
import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { CircleStop, RotateCw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useLocation } from 'wouter';
import type { RunLine } from '../../api.ts';
import { refreshRuns } from '../live.ts';
import { post } from '../server.ts';
import { Ticked } from './ticked.tsx';
import { toast } from './toast.tsx';

const DECISIONS: Record<Decision, { doing: string; done: string }> = {
  apply: { doing: 'Applying…', done: 'Applied' },
  keep: { doing: 'Keeping…', done: 'Kept' },
  discard: { doing: 'Discarding…', done: 'Discarded' },
};

/** In a list there is room for only the likeliest one. */
export function Controls({ line, isBrief }: { line: RunLine; isBrief?: boolean }): ReactNode {
  const { change, endedAt, canRetry, isStopping } = line;
  const [, navigate] = useLocation();
  const stop = useControl(line, 'stop');
  const decide = useControl(line, 'decide');
  const retry = useControl<{ id: string }>(line, 'retry');
  const isKept = change?.decision === 'keep' && change.isSettled;
  const isOpen = change && !change.isSuperseded && (!change.decision || isKept);

  const decision = (kind: Decision, label: string): ReactNode => (
    <button
      className={kind === 'apply' ? 'button primary' : 'button'}
      disabled={decide.isPending}
      onClick={() => decide.mutate({ decision: kind })}
    >
      {label}
    </button>
  );
  const openRetry = ({ id }: { id: string }): void => navigate(`/runs/${id}`);

  return (
    <div className="row controls">
      {change?.decision && (
        <span className={`badge ${change.decision === 'apply' && change.isSettled ? 'good' : ''}`}>
          {DECISIONS[change.decision][change.isSettled ? 'done' : 'doing']}
        </span>
      )}
      {isOpen && decision('apply', 'Apply')}
      {isOpen && !isBrief && !isKept && decision('keep', 'Keep')}
      {isOpen && !isBrief && decision('discard', 'Discard')}
      {endedAt === undefined && (
        <button className="button" disabled={stop.isPending || isStopping} onClick={() => stop.mutate({})}>
          <CircleStop /> Stop
        </button>
      )}
      {canRetry && !(isBrief && (isOpen || change?.decision)) && (
        <button
          className="button"
          disabled={retry.isPending}
          onClick={() => retry.mutate({}, { onSuccess: openRetry })}
        >
          <RotateCw /> Retry
        </button>
      )}
    </div>
  );
}

/** What is asked for is always shown whole, since one click allows it. */
export function Ask({ line, question }: { line: RunLine; question: Question }): ReactNode {
  const { callId, kind, text, target, options = [] } = question;
  const { mutate, isPending } = useControl(line, 'answer');
  const [words, setWords] = useState('');
  const answer = (approved: boolean, said?: string): void => mutate({ callId, approved, text: said });

  return (
    <fieldset className="ask" disabled={isPending} aria-label={`Question from ${line.agent}`}>
      <div className="asked">
        <p>
          <Ticked text={text} />
        </p>
        {target && <code>{revealed(target)}</code>}
      </div>
      {kind === 'approval' ? (
        <div className="row">
          <button className="button primary" onClick={() => answer(true)}>
            Approve
          </button>
          <button className="button" onClick={() => answer(false)}>
            Deny
          </button>
        </div>
      ) : (
        <form
          className="row"
          onSubmit={(event) => {
            event.preventDefault();
            answer(true, words);
          }}
        >
          {options.map((option) => (
            <button key={option} type="button" className="button" onClick={() => answer(true, option)}>
              {option}
            </button>
          ))}
          <input
            aria-label="Your answer"
            placeholder="Your answer"
            required
            value={words}
            onChange={(event) => setWords(event.target.value)}
          />
          <button className="button primary">Answer</button>
        </form>
      )}
    </fieldset>
  );
}

/** Characters that draw nothing, or reorder their neighbours, could make one command look like another. */
function revealed(text: string): string {
  return text.replaceAll(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`,
  );
}

export function useControl<Reply>({ id }: RunLine, action: string): UseMutationResult<Reply, Error, object> {
  return useMutation({
    mutationFn: (body: object) => post<Reply>(`/api/runs/${encodeURIComponent(id)}/${action}`, body),
    onError: toast,
    onSettled: () => refreshRuns(),
  });
}
