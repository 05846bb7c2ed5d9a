import { use, type ReactNode } from 'react';
import { Link, useParams } from 'react-router';
import { idOf, problemOf } from '../api/client';
import { useClock } from '../api/clock';
import { useCluster } from '../api/queries';
import type { Cluster } from '../api/types';
import { ClusterBackups } from '../backups/cluster-backups';
import { Changes } from '../changes/changes';
import { versionOf } from '../fleet/rows';
import { KeyBrowser } from '../keys/key-browser';
import { OperationDialog, RunningOperation } from '../operations/operation-progress';
import { Recovery } from '../recovery/recovery';
import { useSession } from '../session/session';
import { PageHeading, Tabs } from '../ui/layout';
import { clusterPath } from '../ui/links';
import { NotThere } from '../ui/not-there';
import { Loaded } from '../ui/states';
import { StaleContext } from '../ui/status';
import { ClusterUsers } from '../users/cluster-users';
import { Actions } from './actions';
import { Charts } from './charts';
import { contextsOf } from './contexts-of';
import { FailoverNotes } from './failover-notes';
import { Findings } from './findings';
import { HadDataNote } from './had-data-note';
import { Members } from './members';
import { MoveNote } from './move-note';
import { Spec } from './spec';
import { Timeline } from './timeline';
import { UnconfirmedNote } from './unconfirmed-note';
import { Verdict } from './verdict';

function TabContent({ tab, cluster, isKnown }: { tab?: string; cluster: Cluster; isKnown: boolean }): ReactNode {
  if (tab === 'backups') return <ClusterBackups cluster={cluster} />;
  if (tab === 'recovery') return <Recovery cluster={cluster} />;
  if (tab === 'keys') return <KeyBrowser cluster={cluster} />;
  if (tab === 'changes') return <Changes cluster={cluster} />;
  if (tab === 'users') return <ClusterUsers cluster={cluster} />;
  if (tab === 'spec') return <Spec cluster={cluster} />;
  return (
    <>
      <Members cluster={cluster} isKnown={isKnown} />
      <Findings cluster={cluster.metadata} />
      <Charts cluster={cluster.metadata} />
      <Timeline cluster={cluster.metadata} />
    </>
  );
}

function ClusterView({ cluster, tab }: { cluster: Cluster; tab?: string }): ReactNode {
  const { metadata, status } = cluster;
  const session = useSession();
  const isCutOff = use(StaleContext);
  const isOld = useClock((now) => now - Date.parse(status.observedAt ?? '') > session.staleAfterMs);
  const isStale = isOld || isCutOff;
  const path = clusterPath(metadata);
  const [{ provider }, contexts] = [status.placement, contextsOf(status)];
  const place = contexts.length > 0 && `${contexts.length > 1 ? 'contexts' : 'context'} ${contexts.join(', ')}`;
  const version = versionOf(cluster);
  const changes: [string, string][] = session.may('keys', metadata.namespace) ? [[`${path}/changes`, 'Changes']] : [];
  const about = (
    <>
      <Link to={`/?namespace=${metadata.namespace}`} className="muted">
        {metadata.namespace}
      </Link>
      {[place, provider, version && `etcd ${version}`].map((part) => part && ` · ${part}`)}
    </>
  );
  return (
    <>
      <PageHeading title={metadata.name} about={about}>
        <Actions cluster={cluster} />
      </PageHeading>
      <StaleContext value={isStale}>
        <Verdict cluster={cluster} isStale={isStale} />
      </StaleContext>
      {status.operation && <RunningOperation id={status.operation.id} />}
      <MoveNote cluster={cluster} />
      <FailoverNotes cluster={cluster} />
      <HadDataNote cluster={cluster} />
      <UnconfirmedNote cluster={cluster} />
      <Tabs
        label="Parts of the cluster"
        tabs={[
          [path, 'Overview'],
          [`${path}/backups`, 'Backups'],
          [`${path}/recovery`, 'Recovery'],
          [`${path}/keys`, 'Keys'],
          ...changes,
          [`${path}/users`, 'Users'],
          [`${path}/spec`, 'Spec'],
        ]}
      />
      <StaleContext value={(isOld && !tab) || isCutOff}>
        <TabContent tab={tab} cluster={cluster} isKnown={!isStale && status.health !== 'Unknown'} />
      </StaleContext>
      <OperationDialog />
    </>
  );
}

export function ClusterPage(): ReactNode {
  const { namespace = '', name = '', tab } = useParams();
  const query = useCluster({ namespace, name });
  if (problemOf(query.error)?.code === 'NotFound')
    return <NotThere title={`There is no cluster ${namespace}/${name}`} />;
  return (
    <Loaded query={query}>
      {(cluster) => <ClusterView key={idOf(cluster.metadata)} cluster={cluster} tab={tab} />}
    </Loaded>
  );
}
