import type { Replica } from '../../resources/access.js';
import { Api, type ServerOptions } from '../api.js';
import { formatAge, formatTable, printList, type OutputFormat } from '../output.js';

function table(all: Replica[]): string {
  const rows = all.map(({ host, version, clusters, epoch, joinTime }) => [
    host,
    version,
    clusters,
    epoch,
    formatAge(joinTime),
  ]);
  return formatTable([['HOST', 'VERSION', 'CLUSTERS', 'EPOCH', 'AGE'], ...rows]);
}

export async function replicas(options: ServerOptions & { output: OutputFormat }): Promise<void> {
  await printList(options.output, await new Api(options).listAll<Replica>('/replicas'), table, 'replicas');
}
