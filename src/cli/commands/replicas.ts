import type { Replica } from '../../api/access.js';
import { Api, type ServerOptions } from '../api.js';
import { noneFound, printList, type ListOutputOptions, type NamedTable } from '../listing.js';
import { formatAge } from '../output.js';

const replicaTable: NamedTable<Replica> = {
  nameOf: ({ host }) => host,
  columns: {
    HOST: ({ host }) => host,
    VERSION: ({ version }) => version,
    CLUSTERS: ({ clusters }) => clusters,
    EPOCH: ({ epoch }) => epoch,
    AGE: ({ joinTime }) => formatAge(joinTime),
    'LEASE ENDS': { wide: ({ leaseExpiryTime }) => leaseExpiryTime },
  },
};

export async function replicas(options: ServerOptions & ListOutputOptions): Promise<void> {
  await printList(replicaTable, await new Api(options).listAll<Replica>('/replicas'), options, noneFound('replicas'));
}
