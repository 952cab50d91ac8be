import { ArrowLeft, Copy } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { AgentSource, AgentsView, Scope } from '../../api.ts';
import { Choices } from '../parts/choices.tsx';
import { Loaded, Notice } from '../parts/states.tsx';
import { withQuery } from '../server.ts';
import { useParameter, useProject } from '../session.ts';
import { DeleteButton } from './delete-button.tsx';
import { Editor } from './editor.tsx';
import { useAgents } from './use-agents.ts';

export function AgentPage({ id }: { id: string }): ReactNode {
  const project = useProject()?.key;
  const [from] = useParameter('from');
  const isNew = id === 'new';
  const sourceId = isNew ? from : id;
  const source = useAgents<AgentSource>(
    `/agents/${encodeURIComponent(sourceId ?? '')}`,
    sourceId !== undefined,
  );
  const agents = useAgents<AgentsView>('/agents', isNew);
  const create = (original?: AgentSource): ReactNode => (
    <Loaded query={agents}>{(view) => <NewAgent view={view} original={original} />}</Loaded>
  );

  return (
    <>
      <title>{`${isNew ? 'New agent' : (source.data?.entry.name ?? 'Agent')} · Muster`}</title>
      <Link href={withQuery('/agents', { project })} className="back">
        <ArrowLeft /> Agents
      </Link>
      {sourceId ? (
        <Loaded query={source}>{isNew ? create : (view) => <ExistingAgent key={id} source={view} />}</Loaded>
      ) : (
        create()
      )}
    </>
  );
}

function NewAgent({ view, original }: { view: AgentsView; original?: AgentSource }): ReactNode {
  const [name, setName] = useState(original?.entry.name ?? '');
  const [scope, setScope] = useState<string>(view.scopes[0] ?? 'repository');
  const [typed, setText] = useState(original?.text);
  const text = typed ?? view.template.replace(/^name: .*/m, (line) => (name ? `name: ${name}` : line));
  const options = view.scopes.map((value: Scope) => ({ value, label: value }));
  return (
    <>
      <h1>{original ? `Copy ${original.entry.name}` : 'New agent'}</h1>
      <div className="row fields">
        <label>
          Name
          <input
            value={name}
            placeholder="api-reviewer"
            autoCapitalize="none"
            spellCheck={false}
            onChange={({ target }) => setName(target.value)}
          />
        </label>
        <div>
          Scope
          <Choices label="Scope" value={scope} options={options} onChange={setScope} />
        </div>
      </div>
      <Editor target={name ? { scope, name } : undefined} text={text} onChange={setText} canSave />
    </>
  );
}

/** Follows the file until the first keystroke, and from then on remembers which version is being edited. */
function ExistingAgent({ source }: { source: AgentSource }): ReactNode {
  const project = useProject()?.key;
  const { entry } = source;
  const [draft, setDraft] = useState<Omit<AgentSource, 'entry'>>();
  const { text, version } = draft ?? source;
  return (
    <>
      <div className="heading">
        <h1>{entry.name}</h1>
        <span className="badge">{entry.scope}</span>
        <span className="muted mono">{entry.path}</span>
        <div className="row end">
          <Link className="button" href={withQuery('/agents/new', { project, from: entry.id })}>
            <Copy /> Copy
          </Link>
          {entry.isEditable && <DeleteButton source={source} />}
        </div>
      </div>
      {!entry.isEditable && (
        <Notice tone="info">
          This agent cannot be changed here. A copy with the same name takes its place.
        </Notice>
      )}
      {entry.isEditable ? (
        <Editor
          target={{ id: entry.id, version }}
          text={text}
          onChange={(typed) => setDraft({ text: typed, version })}
          canSave={text !== source.text}
          latest={source.version}
        />
      ) : (
        <pre className="card plain source" tabIndex={0}>
          {text}
        </pre>
      )}
    </>
  );
}
