import { useEffect, useRef, type ReactNode } from 'react';
import { Link, Outlet, ScrollRestoration, useLocation } from 'react-router';
import { UnconfirmedBanner } from '../access/unconfirmed-page';
import { FleetProvider } from '../fleet/use-fleet';
import { useSession } from '../session/session';
import { AccountMenu } from './account-menu';
import { Brand } from './brand';

const SECTIONS = [
  { to: '/', label: 'Fleet', pattern: /^\/($|clusters|new|import)/ },
  { to: '/backups', label: 'Backups' },
  { to: '/sets', label: 'Sets' },
  { to: '/contexts', label: 'Contexts' },
  { to: '/tokens', label: 'Tokens', forAdmins: true },
  { to: '/audit', label: 'Audit log', forAdmins: true },
];

export function Shell(): ReactNode {
  const session = useSession();
  const { pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  // A link that leaves the page takes the keyboard focus with it.
  useEffect(() => {
    if (document.activeElement === document.body && history.state?.idx > 0)
      main.current?.focus({ preventScroll: true });
  }, [pathname]);
  return (
    <FleetProvider>
      <header className="top">
        <button type="button" className="skip" onClick={() => main.current?.focus()}>
          Skip to the content
        </button>
        <Brand />
        <nav aria-label="Sections" className="tabs">
          {SECTIONS.filter(({ forAdmins }) => !forAdmins || session.maySomewhere('admin')).map(
            ({ to, label, pattern }) => (
              <Link
                key={to}
                to={to}
                aria-current={(pattern?.test(pathname) ?? pathname.startsWith(to)) ? 'page' : undefined}
              >
                {label}
              </Link>
            ),
          )}
        </nav>
        <AccountMenu />
      </header>
      <main ref={main} tabIndex={-1} className="page">
        {session.may('admin') && pathname !== '/unconfirmed' && <UnconfirmedBanner />}
        <Outlet />
      </main>
      <ScrollRestoration />
    </FleetProvider>
  );
}
