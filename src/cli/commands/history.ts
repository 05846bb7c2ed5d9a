import type { HistoryPoint } from '../../api/history.js';
import { Api, type ServerOptions } from '../api.js';
import { rethrowInFlagTerms } from '../create-and-follow.js';
import { noneFound, printList, type ListOutputOptions, type Table } from '../listing.js';
import { apiPathOf, parseObjectRef } from '../object-ref.js';
import { sizeOf } from '../tables.js';
import { tinted } from '../text.js';

export interface HistoryOptions extends ServerOptions, ListOutputOptions {
  namespace?: string;
  range: string;
}

function formatMs(amount: number | undefined): string | undefined {
  return amount === undefined ? undefined : `${Number(amount.toPrecision(2))} ms`;
}

const historyTable: Table<HistoryPoint> = {
  columns: {
    TIME: ({ time }) => time.replace(':00.000', ''),
    HEALTH: ({ health }) => tinted(health),
    SIZE: ({ dbSizeBytes }) => sizeOf(dbSizeBytes),
    'IN USE': ({ dbSizeInUseBytes }) => sizeOf(dbSizeInUseBytes),
    QUOTA: ({ quotaBytes }) => sizeOf(quotaBytes),
    'REVISIONS/S': ({ revisionsPerSecond }) => revisionsPerSecond,
    LATENCY: ({ latencyMs }) => formatMs(latencyMs),
    'FSYNC P99': ({ fsyncP99Ms }) => formatMs(fsyncP99Ms),
    'COMMIT P99': { wide: ({ commitP99Ms }) => formatMs(commitP99Ms) },
    'PEER P99': { wide: ({ peerP99Ms }) => formatMs(peerP99Ms) },
    REVISION: { wide: ({ revision }) => revision },
    LEADER: ({ leader }) => leader,
    CHANGES: ({ leaderChanges }) => leaderChanges,
  },
};

export async function history(cluster: string, options: HistoryOptions): Promise<void> {
  const path = `${apiPathOf(parseObjectRef('clusters', cluster, options.namespace))}/history`;
  const points = await new Api(options)
    .listAll<HistoryPoint>(path, { range: options.range })
    .catch(rethrowInFlagTerms({ '--range': 'range' }));
  await printList(historyTable, points, options, noneFound('history'));
}
