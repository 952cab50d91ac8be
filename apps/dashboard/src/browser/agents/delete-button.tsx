import { Trash2 } from 'lucide-react';
import { type ReactNode, use, useRef } from 'react';
import type { AgentSource } from '../../api.ts';
import { Notice } from '../parts/states.tsx';
import { SessionContext } from '../session.ts';
import { useFileChange } from './use-file-change.ts';

export function DeleteButton({ source: { entry, version } }: { source: AgentSource }): ReactNode {
  const { isLocal } = use(SessionContext);
  const dialog = useRef<HTMLDialogElement>(null);
  const remove = useFileChange('delete');
  return (
    <>
      <button className="button" onClick={() => dialog.current?.showModal()}>
        <Trash2 /> Delete
      </button>
      <dialog ref={dialog} className="card" aria-label={`Delete ${entry.name}?`}>
        <div className="inside stack">
          <h2>Delete {entry.name}?</h2>
          <p className="muted">
            {isLocal ? 'This removes' : 'This opens a pull request that removes'} <code>{entry.path}</code>.
            {entry.overrides &&
              ` The ${entry.overrides} agent of that name takes its place, and may have more tools.`}
          </p>
          {remove.error && <Notice tone="bad">{remove.error.message}</Notice>}
        </div>
        <footer>
          <button className="button end" onClick={() => dialog.current?.close()}>
            Cancel
          </button>
          <button
            className="button danger"
            disabled={remove.isPending}
            onClick={() => remove.mutate({ id: entry.id, version })}
          >
            Delete the agent
          </button>
        </footer>
      </dialog>
    </>
  );
}
