import { Button } from '@mantine/core';
import type { ReactNode } from 'react';
import { createHashRouter, replace, useRouteError } from 'react-router';
import { AuditPage } from '../access/audit-page';
import { TokensPage } from '../access/tokens-page';
import { UnconfirmedPage } from '../access/unconfirmed-page';
import { BackupsPage } from '../backups/backups-page';
import { ClusterPage } from '../cluster/cluster-page';
import { ContextsPage } from '../contexts/contexts-page';
import { DiscoveryPage } from '../contexts/discovery-page';
import { EvacuationPage } from '../contexts/evacuation-page';
import { ApplyPage, CreateFromYamlPage, CreatePage, EditPage } from '../editor/editor-pages';
import { FleetPage } from '../fleet/fleet-page';
import { Gate } from '../session/gate';
import { signIn } from '../session/token';
import { SetPage } from '../sets/set-page';
import { SetsPage } from '../sets/sets-page';
import { NotThere } from '../ui/not-there';
import { Empty } from '../ui/states';

function Crash(): ReactNode {
  const error = useRouteError();
  return (
    <Empty title="This page has failed" action={<Button onClick={() => location.reload()}>Load it again</Button>}>
      {error instanceof Error ? error.message : 'The cause is in the browser’s console.'}
    </Empty>
  );
}

const PAGES = [
  { path: '/', element: <FleetPage /> },
  { path: '/new', element: <CreatePage key="new" /> },
  { path: '/import', element: <CreatePage key="import" importing /> },
  { path: '/sets/new', element: <CreateFromYamlPage title="New set" /> },
  { path: '/contexts/:name/new', element: <CreateFromYamlPage title="Adopt or import a cluster" /> },
  { path: '/apply', element: <ApplyPage /> },
  { path: '/edit/:plural/:namespace/:name', element: <EditPage /> },
  { path: '/clusters/:namespace/:name/:tab?', element: <ClusterPage /> },
  { path: '/backups/:tab?', element: <BackupsPage /> },
  { path: '/backups/policies/new', element: <CreateFromYamlPage title="New backup policy" /> },
  { path: '/sets', element: <SetsPage /> },
  { path: '/sets/:namespace/:name', element: <SetPage /> },
  { path: '/contexts', element: <ContextsPage /> },
  { path: '/contexts/:name', element: <DiscoveryPage /> },
  { path: '/contexts/:name/evacuation', element: <EvacuationPage /> },
  { path: '/tokens', element: <TokensPage /> },
  { path: '/unconfirmed', element: <UnconfirmedPage /> },
  { path: '/audit', element: <AuditPage /> },
  { path: '*', element: <NotThere /> },
];

// Pages live in the fragment, which the browser never sends: the hub needs no list of them, and logs no token.
export const router = createHashRouter([
  {
    path: '/login',
    hydrateFallbackElement: <></>,
    element: <></>,
    loader: ({ request }) => {
      const token = new URL(request.url).searchParams.get('token');
      if (token) signIn(token);
      return replace('/');
    },
  },
  { element: <Gate />, errorElement: <Crash />, children: [{ errorElement: <Crash />, children: PAGES }] },
]);
