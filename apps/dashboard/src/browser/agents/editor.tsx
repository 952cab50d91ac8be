import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, use } from 'react';
import type { AgentEntry } from '../../api.ts';
import { Notice } from '../parts/states.tsx';
import { useSettled } from '../parts/time.tsx';
import { post } from '../server.ts';
import { SessionContext, useProject } from '../session.ts';
import { Problems } from './problems.tsx';
import { useFileChange } from './use-file-change.ts';

const TYPING_MS = 250;

interface Props {
  /** Absent until a new agent has a name. */
  target?: { id: string; version: string } | { scope: string; name: string };
  text: string;
  onChange: (text: string) => void;
  canSave: boolean;
  /** The file's version now. When it changes the draft is checked again. */
  latest?: string;
}

export function Editor({ target, text, onChange, canSave, latest }: Props): ReactNode {
  const { isLocal } = use(SessionContext);
  const project = useProject()?.key;
  const draft = useSettled(target && JSON.stringify({ ...target, project, text }), TYPING_MS);
  const check = useQuery({
    queryKey: ['check', draft, latest],
    queryFn: () => post<AgentEntry>('/api/agents/check', JSON.parse(draft ?? '')),
    enabled: draft !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const save = useFileChange('save');
  const error = check.error ?? save.error;
  const agent = target && !check.error ? check.data : undefined;
  const isValid = agent?.problems.every(({ severity }) => severity !== 'error');

  return (
    <div className="columns">
      <div className="card editor">
        <div aria-hidden>
          {text.split('\n').map((line, index) => (
            <div
              key={index}
              className={
                agent?.problems.some((problem) => problem.line === index + 1) ? 'flagged' : undefined
              }
            >
              {line || ' '}
            </div>
          ))}
        </div>
        <textarea
          aria-label="Agent file"
          spellCheck={false}
          autoCapitalize="none"
          value={text}
          onChange={(event) => onChange(event.target.value)}
        />
      </div>
      <section className="card sticky">
        <header>
          <h2>As Muster reads it</h2>
        </header>
        <div className="inside stack" aria-live="polite">
          {!target && <p className="muted">Give it a name, and it will be checked as you type.</p>}
          {error && <Notice tone="bad">{error.message}</Notice>}
          {agent && <Problems problems={agent.problems} />}
          {agent?.problems.length === 0 && <Notice tone="good">No problems.</Notice>}
          {agent && isValid && <Reading agent={agent} />}
        </div>
        <footer>
          <button
            className="button primary end"
            disabled={!canSave || !isValid || save.isPending}
            onClick={() => save.mutate({ ...target, text })}
          >
            {isLocal ? 'Save' : 'Open a pull request'}
          </button>
        </footer>
      </section>
    </div>
  );
}

function Reading({ agent }: { agent: AgentEntry }): ReactNode {
  const facts = {
    'Called as': `@${agent.name}`,
    File: agent.path,
    Tools: agent.tools.join(', ') || 'None',
    Model: agent.models.join(', ') || 'The default',
    Overrides: agent.overrides && `The ${agent.overrides} one`,
    'Hidden by': agent.overriddenBy && `The ${agent.overriddenBy} one`,
  };
  return (
    <dl className="details">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
