import { Button, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { api, bodyOf, idOf } from '../api/client';
import { ONCE } from '../api/queries';
import type { ObjectName } from '../api/types';
import { toYaml } from '../editor/manifest';
import { useFleet } from '../fleet/use-fleet';
import { valueAt, type Draft } from '../forms/paths';
import { PageHeading } from '../ui/layout';
import { QualifiedName } from '../ui/links';
import { ReadAt } from '../ui/read-at';
import { Empty, Loaded, Note } from '../ui/states';

export function DiscoveryPage(): ReactNode {
  const { name = '' } = useParams();
  const discovery = useQuery({
    queryKey: ['discovery', name],
    queryFn: () => bodyOf(api.GET('/api/v1/contexts/{name}/discovery', { params: { path: { name } } })),
    ...ONCE,
  });
  const { rows } = useFleet();
  // A cluster that only waits to adopt what was found may need this manifest in place of its own.
  const isAwaited = (manifest: Draft): boolean =>
    valueAt(manifest, 'spec.adopt') === true &&
    rows.some(
      ({ id, cluster: { status } }) =>
        id === idOf(manifest.metadata as ObjectName) && ['Pending', 'Creating'].includes(status.phase),
    );
  const create = (
    <Button component={Link} to="/new">
      New cluster
    </Button>
  );
  return (
    <>
      <PageHeading
        title={`etcd in ${name}`}
        about="Looking changes nothing. Review a manifest to adopt or import what was found."
      >
        <ReadAt query={discovery} />
        <Button variant="default" loading={discovery.isRefetching} onClick={() => void discovery.refetch()}>
          Look again
        </Button>
      </PageHeading>
      <div className="panel">
        <Loaded query={discovery}>
          {({ items, problems }) => (
            <>
              {problems.map((problem) => (
                <Note key={problem} tone="warn">
                  {problem}
                </Note>
              ))}
              {items.length === 0 && <Empty title="No etcd was found" action={create} />}
              <ul className="rows">
                {items.map((found, index) => (
                  <li key={index} className="entry">
                    <div>
                      <QualifiedName namespace={found.namespace} name={found.name} />
                      <Text c="dimmed">
                        {found.source} · {found.provider}
                      </Text>
                    </div>
                    <div>
                      {found.knownAs && <Link to={`/clusters/${found.knownAs}`}>Known as {found.knownAs}</Link>}
                      {found.manifest && (
                        <Button
                          component={Link}
                          to={isAwaited(found.manifest) ? '/apply' : `/contexts/${name}/new`}
                          state={toYaml(found.manifest)}
                          variant="default"
                          aria-label={`Review ${idOf(found)}`}
                        >
                          Review
                        </Button>
                      )}
                    </div>
                    {found.notes.map((note) => (
                      <Text key={note}>{note}</Text>
                    ))}
                  </li>
                ))}
              </ul>
            </>
          )}
        </Loaded>
      </div>
    </>
  );
}
