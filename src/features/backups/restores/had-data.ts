import type { ClusterSpec } from '../../../api/cluster.js';
import { qualifiedName } from '../../../api/metadata.js';
import { Reason } from '../../../api/reason.js';
import { blocked, type Requeue } from '../../../core/contract/hook-result.js';
import { hasBegun, type ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import type { EarlierData } from './earlier-data-finder.js';

type Edit = Partial<Pick<ClusterSpec, 'adopt' | 'provider' | 'context' | 'targetNamespace' | 'bootstrap'>>;

const FLAGS = { provider: '--provider', context: '--context', targetNamespace: '--target-namespace' } as const;
const PLACEMENT = Object.keys(FLAGS) as (keyof typeof FLAGS)[];

/** How to make an edit, in the place where the cluster is declared. */
function howToEdit(cluster: ClusterRecord, spec: Edit): string {
  const { origin, namespace, name, setState, context } = cluster;
  if (origin === 'resource')
    return `run \`kubectl patch ehc ${name} -n ${namespace} --type merge -p '${JSON.stringify({ spec })}'\``;
  if (origin === 'set')
    return `give the EtcdClusterSet ${setState?.name} the override ${JSON.stringify(spec)} for context ${context}`;
  const place = PLACEMENT.flatMap((field) => (spec[field] ? ` ${FLAGS[field]} ${spec[field]}` : []));
  return `run \`etcdhub bootstrap ${qualifiedName(cluster)} ${spec.adopt ? '--adopt' : '--empty'}${place.join('')}\``;
}

function howToRestore(cluster: ClusterRecord, backup: string | undefined): string {
  const { namespace, name, context, targetNamespace, provider } = cluster;
  const place = `--context ${context}${targetNamespace === namespace ? '' : ` --target-namespace ${targetNamespace}`}`;
  const restore = `run \`etcdhub restore ${backup ?? 'BACKUP_URL'} -n ${namespace} --as ${name} ${place}\``;
  return hasBegun(cluster) || provider !== 'native' ? `delete this cluster and ${restore}` : restore;
}

function howToStartEmpty(cluster: ClusterRecord): string {
  const edit = howToEdit(cluster, { bootstrap: { empty: true } });
  if (!cluster.spec.bootstrap?.empty) return `To start empty (spec.bootstrap.empty), ${edit}`;
  const leftOver = 'spec.bootstrap.empty was set before this loss, so it does not count';
  // `etcdhub bootstrap` both removes the field and sets it again.
  const steps = cluster.origin === 'api' ? edit : 'remove it, wait for this message to change, and set it again';
  return `${leftOver}. To start empty, ${steps}`;
}

/** Blocks a creation, and names the three ways forward: adopt, restore, or start empty. */
export function blockedByEarlierData(
  cluster: ClusterRecord,
  { evidence, spec = {}, backup, isContextRemoved }: EarlierData,
): Requeue {
  const elsewhere = PLACEMENT.filter((field) => spec[field] && spec[field] !== cluster.spec[field]);
  const place = spec.connection ? {} : Object.fromEntries(elsewhere.map((field) => [field, spec[field]]));
  const first = isContextRemoved ? `see that context ${spec.context} is added again, and ` : '';
  const restore = backup
    ? `To restore it as of ${backup.takenAt?.toISOString()}`
    : 'The hub knows no backup of that data. If you have one';
  const sentences = [
    `${qualifiedName(cluster)} had data: ${evidence}. The hub starts no empty cluster in its place`,
    `To adopt it or its volumes, ${first}${howToEdit(cluster, { ...place, adopt: true })}`,
    `${restore}, ${howToRestore(cluster, backup?.name)}`,
    howToStartEmpty(cluster),
  ];
  return blocked(Reason.HadData, sentences.join('. '));
}
