import { Button, Group, Stack, Text, Title } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { useContexts } from '../api/queries';
import type { Context } from '../api/types';
import { ContextDialog } from '../contexts/context-dialog';
import { ContextState, troubledFirst, troubleOf } from '../contexts/context-state';
import { useSession } from '../session/session';
import { Copyable } from '../ui/code';
import { Panel } from '../ui/layout';
import { Empty, Loaded } from '../ui/states';

const OFFERED_CONTEXTS = 4;

function Step({
  title,
  text,
  command,
  children,
}: {
  title: string;
  text: string;
  command: string;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="columns">
      <Stack gap={6} py={6}>
        <Title order={3}>{title}</Title>
        <Text c="dimmed">{text}</Text>
        <Group gap={8}>{children}</Group>
      </Stack>
      <Stack gap={6} py={6}>
        <Text c="dimmed">Or in a terminal:</Text>
        <Copyable text={command} />
      </Stack>
    </li>
  );
}

function AddedContexts({ contexts }: { contexts: Context[] }): ReactNode {
  return (
    <Stack gap={4} w="100%">
      {troubledFirst(contexts)
        .slice(0, OFFERED_CONTEXTS)
        .map((context) => (
          <div key={context.name} className="wrap">
            <ContextState status={context.status} /> {context.name} <span className="muted">{troubleOf(context)}</span>
          </div>
        ))}
      {contexts.length > OFFERED_CONTEXTS && <Link to="/contexts">All {contexts.length} contexts</Link>}
    </Stack>
  );
}

export function FirstSteps(): ReactNode {
  const session = useSession();
  const contexts = useContexts();
  const [isAdding, setAdding] = useState(false);
  if (!session.maySomewhere('operator'))
    return (
      <Empty title="There are no clusters that you may see">
        They appear here as soon as an operator declares them.
      </Empty>
    );
  return (
    <Panel title="No clusters yet">
      <Loaded query={contexts}>
        {(known) => (
          <ol className="rows">
            <Step
              title="1. Add a context"
              text="A context is a Kubernetes cluster. The hub needs its kubeconfig, and installs nothing in it."
              command="etcdhub context add east --kubeconfig ~/.kube/config --service-account"
            >
              {session.may('admin') && (
                <Button variant={known.length > 0 ? 'default' : undefined} onClick={() => setAdding(true)}>
                  Add a context
                </Button>
              )}
              {known.length > 0 ? (
                <AddedContexts contexts={known} />
              ) : (
                !session.may('admin') && 'Ask an admin to add one.'
              )}
            </Step>
            <Step
              title="2. Discover the etcd in it"
              text="The hub finds operators’ clusters and plain pods, and writes manifests that take them over without a restart."
              command={`etcdhub discover ${known.find(({ status }) => status.reachable)?.name ?? 'east'}`}
            >
              {session.may('operator') &&
                known
                  .filter(({ status }) => status.reachable)
                  .slice(0, OFFERED_CONTEXTS)
                  .map(({ name }) => (
                    <Button key={name} component={Link} to={`/contexts/${name}`}>
                      Discover in {name}
                    </Button>
                  ))}
            </Step>
            <Step
              title="3. Or declare a cluster"
              text="Have the hub run a new one, or import one by its address. An import needs no context."
              command="etcdhub apply -f cluster.yaml"
            >
              <Button component={Link} to="/new" variant="default">
                Create one
              </Button>
              <Button component={Link} to="/import" variant="default">
                Import one
              </Button>
            </Step>
          </ol>
        )}
      </Loaded>
      {isAdding && <ContextDialog onClose={() => setAdding(false)} />}
    </Panel>
  );
}
