import { Search } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { RunLine } from '../../api.ts';
import { Choices } from '../parts/choices.tsx';
import { useServer } from '../server.ts';
import { useParameter } from '../session.ts';

const STATES = [
  { value: '', label: 'All' },
  { value: 'active', label: 'Active' },
  { value: 'attention', label: 'Needs you' },
  { value: 'completed', label: 'Completed' },
  { value: 'failed', label: 'Failed' },
  { value: 'cancelled', label: 'Stopped' },
];
const TYPING_MS = 200;

export function Filters({ project, shown = [] }: { project?: string; shown?: RunLine[] }): ReactNode {
  const [state = '', setState] = useParameter('state');
  const names = useServer<Record<'agent' | 'person', string[]>>('/names', { project }).data;
  // The list is live and the names are not, so it may already have one that they lack.
  const namesOf = (kind: 'agent' | 'person'): string[] => [
    ...(names?.[kind] ?? []),
    ...shown.map((line) => line[kind]),
  ];
  return (
    <search className="filters">
      <SearchBox />
      <Choices label="Status" value={state} options={STATES} onChange={setState} />
      <NameFilter name="agent" label="Agent" any="Any agent" names={namesOf('agent')} />
      <NameFilter name="person" label="Person" any="Anyone" names={namesOf('person')} />
    </search>
  );
}

function SearchBox(): ReactNode {
  const [search = '', setSearch] = useParameter('search');
  const [typed, setTyped] = useState<string>();
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>(undefined);

  useEffect(() => {
    function focusOnSlash(event: KeyboardEvent): void {
      if (event.key !== '/' || document.activeElement?.matches('input:not([type=radio]), textarea')) return;
      event.preventDefault();
      input.current?.focus();
    }
    addEventListener('keydown', focusOnSlash);
    return () => {
      removeEventListener('keydown', focusOnSlash);
      clearTimeout(timer.current);
    };
  }, []);

  function type(text: string): void {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      setSearch(text);
      setTyped(undefined);
    }, TYPING_MS);
  }

  return (
    <div className="search">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label="Search runs"
        aria-keyshortcuts="/"
        placeholder="Search runs"
        maxLength={200}
        value={typed ?? search}
        onChange={({ target }) => type(target.value)}
      />
      <kbd aria-hidden>/</kbd>
    </div>
  );
}

function NameFilter({
  name,
  label,
  any,
  names,
}: {
  name: string;
  label: string;
  any: string;
  names: string[];
}): ReactNode {
  const [chosen, choose] = useParameter(name);
  return (
    <select aria-label={label} value={chosen ?? ''} onChange={({ target }) => choose(target.value)}>
      <option value="">{any}</option>
      {[...new Set(chosen ? [...names, chosen] : names)].toSorted().map((option) => (
        <option key={option} value={option}>
          {option}
        </option>
      ))}
    </select>
  );
}
