import type { ReactNode } from 'react';
import { useContexts } from '../api/queries';
import type { Cluster } from '../api/types';
import { StartButton } from '../operations/start-button';
import { Note, Offer } from '../ui/states';

/** Offers a failover while the cluster's context is lost, and says what has become of each old side. */
export function FailoverNotes({ cluster }: { cluster: Cluster }): ReactNode {
  const { placement, health, clusterId, operation, oldSides = [] } = cluster.status;
  const context = useContexts().data?.find(({ name }) => name === placement.context);
  const isLost =
    clusterId && context && !context.status.reachable && health === 'Unknown' && operation?.type !== 'Failover';
  return (
    <>
      {isLost && (
        <Note tone="warn">
          <Offer text={`Context ${context.name} does not answer. If it is lost, bring the cluster up in another.`}>
            <StartButton cluster={cluster} type="Failover" initial={{}} />
          </Offer>
        </Note>
      )}
      {oldSides.map(({ context: place, failoverTime, phase, message, laterRevisions, backup }) => (
        <Note key={`${failoverTime} ${place}`} tone={phase === 'Stopped' && laterRevisions === 0 ? undefined : 'warn'}>
          <Offer text={message}>
            {backup && <StartButton cluster={cluster} type="RestoreKeys" initial={{ backup }} />}
            {phase === 'Stopped' && <StartButton cluster={cluster} type="Release" initial={{ context: place }} />}
          </Offer>
        </Note>
      ))}
    </>
  );
}
