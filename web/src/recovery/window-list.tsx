import type { ReactNode } from 'react';
import type { RecoveryWindow } from '../api/types';
import { ExactTime } from '../ui/exact-time';
import { Panel } from '../ui/layout';
import { Status } from '../ui/status';

export function WindowList({ windows }: { windows: RecoveryWindow[] }): ReactNode {
  return (
    <Panel title="Windows, newest first">
      <ol className="rows">
        {windows.map(({ fromTime, toTime, fromRevision, toRevision, verifiedRevision, endCause }, index) => (
          <li key={index} className="entry">
            <span>
              <ExactTime time={fromTime} /> to <ExactTime time={toTime} />
            </span>
            <Status word={endCause ? 'Ended' : 'Open'} tone={endCause ? 'neutral' : 'busy'} />
            <span className="muted">
              It has the revisions {fromRevision} to {toRevision}.{' '}
              {verifiedRevision === undefined
                ? 'It has not been checked against etcd’s own hash.'
                : `It gave etcd’s own hash at revision ${verifiedRevision}.`}
            </span>
            {endCause && <span>{endCause}</span>}
          </li>
        ))}
      </ol>
    </Panel>
  );
}
