import { LogOut } from 'lucide-react';
import { type ReactNode, use, useEffect, useRef } from 'react';
import { Link, useLocation } from 'wouter';
import icon from './icon.svg';
import { useLive } from './live.ts';
import { ThemeButton } from './parts/theme.tsx';
import { Toast, toast } from './parts/toast.tsx';
import { post, withQuery } from './server.ts';
import { SessionContext, useParameter } from './session.ts';

const SECTIONS = { '/': 'Runs', '/spend': 'Spend', '/agents': 'Agents', '/settings': 'Settings' };

export function Shell({ children }: { children: ReactNode }): ReactNode {
  const { login, isLocal } = use(SessionContext);
  const [path] = useLocation();
  const [project] = useParameter('project');
  const isLive = useLive();
  const section = path.startsWith('/runs/') ? '/' : `/${path.split('/')[1]}`;

  // A new page starts at its top, for the keyboard too. A run's tabs are one page.
  const main = useRef<HTMLElement>(null);
  const page = path.split('/').slice(0, 3).join('/');
  const shown = useRef(page);
  useEffect(() => {
    if (shown.current === page) return;
    shown.current = page;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);

  return (
    <>
      <header className="top">
        <a className="skip button" href="#main">
          Skip to content
        </a>
        <Link href="/" className="brand">
          <img src={icon} alt="" width={22} height={22} />
          Muster
        </Link>
        <nav aria-label="Sections">
          {Object.entries(SECTIONS).map(([href, label]) => (
            <Link
              key={href}
              href={withQuery(href, { project })}
              aria-current={href === section ? 'page' : undefined}
            >
              {label}
            </Link>
          ))}
        </nav>
        <div className="row account">
          <span role="status">{!isLive && <span className="badge warn">Reconnecting…</span>}</span>
          <span className="muted">{isLocal ? 'This machine' : login}</span>
          <ThemeButton />
          {!isLocal && (
            <button className="button quiet" aria-label="Sign out" title="Sign out" onClick={signOut}>
              <LogOut />
            </button>
          )}
        </div>
      </header>
      <main id="main" className="page" tabIndex={-1} ref={main}>
        {children}
      </main>
      <Toast />
    </>
  );
}

function signOut(): void {
  post('/auth/sign-out').then(() => location.reload(), toast);
}
