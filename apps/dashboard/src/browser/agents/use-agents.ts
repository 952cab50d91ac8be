import type { UseQueryResult } from '@tanstack/react-query';
import { use } from 'react';
import { useServer } from '../server.ts';
import { SessionContext, useProject } from '../session.ts';

const LOCAL_REFRESH_MS = 1000;

/** Files on this machine are read again every second, so that an edit made elsewhere shows at once. */
export function useAgents<View>(path: string, enabled = true): UseQueryResult<View> {
  const refetchInterval = use(SessionContext).isLocal && LOCAL_REFRESH_MS;
  return useServer<View>(path, { project: useProject()?.key }, { refetchInterval, enabled });
}
