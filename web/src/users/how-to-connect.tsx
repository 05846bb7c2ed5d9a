import { NativeSelect, Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { idOf } from '../api/client';
import type { Cluster, User } from '../api/types';
import { useSession } from '../session/session';
import { Copyable } from '../ui/code';
import { Panel } from '../ui/layout';

function Way({ about, text }: { about: string; text: string }): ReactNode {
  return (
    <Stack gap={4}>
      {about}
      <Copyable text={text} />
    </Stack>
  );
}

export function HowToConnect({ cluster: { metadata, status }, users }: { cluster: Cluster; users: User[] }): ReactNode {
  const [chosen, choose] = useState('');
  const user = users.find((one) => one.metadata.name === chosen) ?? users[0];
  const mayReadKeys = useSession().may('keys', metadata.namespace);
  const choice = users.length > 1 && (
    <NativeSelect
      aria-label="As the user"
      value={user?.metadata.name}
      data={users.map((one) => one.metadata.name)}
      onChange={({ target }) => choose(target.value)}
    />
  );
  const connect = `etcdhub connect ${idOf(metadata)}`;
  return (
    <Panel title="How to connect" aside={choice}>
      <Stack className="panel-body">
        {status.endpoints.length > 0 && (
          <Way
            about="Applications dial these endpoints. A user’s Secret has them too, and follows a move."
            text={status.endpoints.join()}
          />
        )}
        <Way
          about="To read keys through the hub, with no kubeconfig:"
          text={`${connect} -- etcdctl get '' --prefix --keys-only --limit 20`}
        />
        {user && (
          <>
            <Way
              about={`To open a local port that acts as ${user.metadata.name}:`}
              text={`${connect} --user ${user.metadata.name} --port 2379`}
            />
            <Way
              about={`To give etcdctl the credentials of ${user.metadata.name}, on a machine that reaches the endpoints:`}
              text={`eval "$(etcdhub credentials ${idOf(user.metadata)})"`}
            />
          </>
        )}
        {!mayReadKeys && (
          <span className="muted">These commands need a token that may read keys, and yours may not.</span>
        )}
      </Stack>
    </Panel>
  );
}
