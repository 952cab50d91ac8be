import { createContext, use } from 'react';
import { useSearchParams } from 'wouter';
import type { Project, Session } from '../api.ts';

export const SessionContext = createContext<Session>({ login: '', isLocal: false, projects: [] });

/** A value that lives in the address, so that any view can be linked to and the back button works. */
export function useParameter(name: string): [string | undefined, (value: string) => void] {
  const [parameters, setParameters] = useSearchParams();
  function set(value: string): void {
    const next = new URLSearchParams(location.search);
    if (value) next.set(name, value);
    else next.delete(name);
    // A page of one list means nothing in another.
    next.delete('before');
    setParameters(next, { replace: true });
  }
  return [parameters.get(name) || undefined, set];
}

/** For pages that are about one project: the chosen one, or else the first. */
export function useProject(): Project | undefined {
  const { projects } = use(SessionContext);
  const [key] = useParameter('project');
  return key ? projects.find((project) => project.key === key) : projects[0];
}
