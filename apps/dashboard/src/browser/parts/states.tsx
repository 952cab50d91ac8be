import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Saved } from '../../api.ts';
import { isFinal } from '../server.ts';

const ICONS = { info: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

/** What was loaded stays on screen through a fault that may pass, but not once it is refused. */
export function Loaded<View>({
  query,
  children,
}: {
  query: UseQueryResult<View>;
  children: (view: View) => ReactNode;
}): ReactNode {
  const { data, error } = query;
  if (data !== undefined && !isFinal(error)) return children(data);
  if (!error) return <Loading />;
  return (
    <Empty icon={CircleAlert} title="This could not be loaded">
      <p role="alert">{error.message}</p>
      <button className="button" onClick={() => void query.refetch()}>
        Try again
      </button>
    </Empty>
  );
}

export function Loading(): ReactNode {
  return <div className="loading" role="status" aria-label="Loading" />;
}

export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div className="card empty">
      <Icon />
      <h2>{title}</h2>
      <div className="muted">{children}</div>
    </div>
  );
}

export function Notice({ tone, children }: { tone: keyof typeof ICONS; children: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      <Icon />
      <div>{children}</div>
    </div>
  );
}

export function SavedNotice({
  saved: { path, pullRequest },
  verb = 'Saved',
}: {
  saved: Saved;
  verb?: string;
}): ReactNode {
  return (
    <div role="status">
      <Notice tone="good">
        {pullRequest ? (
          <>
            <a href={pullRequest.url}>Pull request #{pullRequest.number}</a> is open. The change to{' '}
            <code>{path}</code> takes effect once it is merged.
          </>
        ) : (
          <>
            {verb} <code>{path}</code>.
          </>
        )}
      </Notice>
    </div>
  );
}
