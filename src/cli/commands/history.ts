import type { HistoryPoint } from '../../resources/history.js';
import { formatBytes } from '../../support/words.js';
import { Api, type ServerOptions } from '../api.js';
import { formatTable, printList, type OutputFormat } from '../output.js';
import { refusedFlags } from '../running.js';
import { parseName, pathOf } from '../targets.js';

export interface HistoryOptions extends ServerOptions {
  namespace?: string;
  range: string;
  output: OutputFormat;
}

function historyTable(points: HistoryPoint[]): string {
  const bytes = (amount: number | undefined): string | undefined =>
    amount === undefined ? undefined : formatBytes(amount);
  const ms = (amount: number | undefined): string | undefined =>
    amount === undefined ? undefined : `${Number(amount.toPrecision(2))} ms`;
  return formatTable([
    ['TIME', 'HEALTH', 'SIZE', 'IN USE', 'QUOTA', 'REVISIONS/S', 'LATENCY', 'FSYNC P99', 'LEADER', 'CHANGES'],
    ...points.map((point) => [
      point.time.replace(':00.000', ''),
      point.health,
      ...[point.dbSizeBytes, point.dbSizeInUseBytes, point.quotaBytes].map(bytes),
      point.revisionsPerSecond,
      ...[point.latencyMs, point.fsyncP99Ms].map(ms),
      point.leader,
      point.leaderChanges,
    ]),
  ]);
}

export async function history(cluster: string, options: HistoryOptions): Promise<void> {
  const path = `${pathOf({ plural: 'clusters', ...parseName(cluster, options.namespace) })}/history`;
  const points = await new Api(options)
    .listAll<HistoryPoint>(path, { range: options.range })
    .catch(refusedFlags({ '--range': 'range' }));
  await printList(options.output, points, historyTable, 'history');
}
