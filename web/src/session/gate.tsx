import { Button, Center, Loader } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import { api, bodyOf } from '../api/client';
import { Shell } from '../shell/shell';
import { Empty, Failure } from '../ui/states';
import { LoginPage } from './login-page';
import { Session, SessionContext } from './session';
import { signOut, useLogin } from './token';

function SignedIn(): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: ['session'],
    queryFn: () => Promise.all([bodyOf(api.GET('/api/v1/whoami')), bodyOf(api.GET('/api/v1/hub'))]),
    refetchInterval: ({ state }) => (state.data ? 60_000 : 3000),
  });
  const session = useMemo(() => data && new Session(...data), [data]);
  if (session?.maySomewhere('viewer')) {
    return (
      <SessionContext value={session}>
        <Shell />
      </SessionContext>
    );
  }
  const leave = (
    <Button variant="default" onClick={() => signOut()}>
      Sign out
    </Button>
  );
  return (
    <Center component="main" mih="100vh" p="md">
      {session && (
        <Empty title={`${session.identity.name} has no role in this hub`} action={leave}>
          Ask an admin to give one of your groups a role.
        </Empty>
      )}
      {!session &&
        (error ? <Failure error={error} retry={refetch} /> : <Loader role="status" aria-label="Signing in" />)}
    </Center>
  );
}

/** Keeps the URL, so that a link leads to its page after signing in. */
export function Gate(): ReactNode {
  const { token, refusal } = useLogin();
  return token ? <SignedIn key={token} /> : <LoginPage refusal={refusal} />;
}
