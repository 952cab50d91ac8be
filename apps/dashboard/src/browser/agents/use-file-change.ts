import { useMutation, type UseMutationResult } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import type { Saved } from '../../api.ts';
import { post, withQuery } from '../server.ts';
import { useProject } from '../session.ts';

/** Saves or deletes, then goes back to the list, which says what came of it. */
export function useFileChange(action: 'save' | 'delete'): UseMutationResult<Saved, Error, object> {
  const project = useProject()?.key;
  const [, navigate] = useLocation();
  const verb = action === 'save' ? 'Saved' : 'Deleted';
  return useMutation({
    mutationFn: (body: object) => post<Saved>(`/api/agents/${action}`, { ...body, project }),
    onSuccess: (saved) => navigate(withQuery('/agents', { project }), { state: { saved, verb } }),
  });
}
