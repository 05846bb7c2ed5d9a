import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ClusterSpec } from '../../../api/cluster.js';
import { metadataSchema, qualifiedName } from '../../../api/metadata.js';
import { Reason } from '../../../api/reason.js';
import { restoreSpecSchema, type RestoreSpec } from '../../../api/restore.js';
import { blocked, done, wait, type HookResult, type Requeue } from '../../../core/contract/hook-result.js';
import { hasBegun, isDatabaseBehind, type ClusterRecord } from '../../../core/inventory/clusters/cluster.entity.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { FormerClusterStore } from '../../../core/inventory/clusters/former-cluster.store.js';
import { HoldsClusters, type Hold, type HoldSource } from '../../../core/inventory/clusters/holds.js';
import { FROM_API, newColumns } from '../../../core/inventory/stored-object.js';
import { Refusal, withPaths } from '../../../lib/errors.js';
import { fingerprint, sameJson } from '../../../lib/json.js';
import { sentence, shortName } from '../../../lib/words.js';
import { Inventory } from '../../../platform/database/inventory.js';
import { EarlierDataFinder, type EarlierData } from './earlier-data-finder.js';
import { RestoresService } from './restores.service.js';
import { VolumeSearch } from './volume-search.js';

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

function howToRestore(cluster: ClusterRecord, source = 'BACKUP_URL'): string {
  const { namespace, name, context, targetNamespace, provider } = cluster;
  const place = `--context ${context}${targetNamespace === namespace ? '' : ` --target-namespace ${targetNamespace}`}`;
  const restore = `run \`etcdhub restore ${source} -n ${namespace} --as ${name} ${place}\``;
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
function blockedByEarlierData(
  cluster: ClusterRecord,
  { evidence, spec = {}, backup, logEnd, isContextRemoved }: EarlierData,
): Requeue {
  const elsewhere = PLACEMENT.filter((field) => spec[field] && spec[field] !== cluster.spec[field]);
  const place = spec.connection ? {} : Object.fromEntries(elsewhere.map((field) => [field, spec[field]]));
  const first = isContextRemoved ? `see that context ${spec.context} is added again, and ` : '';
  const isLogLater = logEnd && +logEnd > +(backup?.takenAt ?? 0);
  const [time, source] = isLogLater
    ? [logEnd, `${cluster.name} --time ${logEnd.toISOString()}`]
    : [backup?.takenAt, backup?.name];
  const restore = time
    ? `To restore it as of ${time.toISOString()}`
    : 'The hub knows no backup of that data. If you have one';
  const sentences = [
    `${qualifiedName(cluster)} had data: ${evidence}. The hub starts no empty cluster in its place`,
    `To adopt it or its volumes, ${first}${howToEdit(cluster, { ...place, adopt: true })}`,
    `${restore}, ${howToRestore(cluster, source)}`,
    howToStartEmpty(cluster),
  ];
  return blocked(Reason.HadData, sentences.join('. '));
}

function inClusterTerms(path: string): string {
  return path.replace('spec.source', 'spec.bootstrap.from').replace('spec.clusterTemplate.', '');
}

/** Decides whether a cluster that is about to be created starts from a backup, starts empty, or is blocked. */
@HoldsClusters()
@Injectable()
export class BootstrapGuard implements HoldSource {
  constructor(
    private readonly inventory: Inventory,
    private readonly restores: RestoresService,
    private readonly history: EarlierDataFinder,
    private readonly formerClusters: FormerClusterStore,
    private readonly volumes: VolumeSearch,
    private readonly clusters: ClusterStore,
  ) {}

  async beforeEmptyStart(cluster: ClusterRecord, { dryRun }: { dryRun: boolean }): Promise<HookResult> {
    const { from, empty } = cluster.spec.bootstrap ?? {};
    if (empty && !(await this.isEmptyLeftOver(cluster))) return done;
    const isNew = !hasBegun(cluster);
    if (isNew && !dryRun && (!from || from.cluster) && (await this.history.awaitsScan(cluster)))
      return wait('FindingLog', 'Looking for earlier data in the store of its schedule', 500);
    if (from && isNew && !(await this.isBackupAlreadyUsed(cluster))) return this.restoreFrom(cluster, from, dryRun);
    const awaited = isNew && (await this.restores.whyBlockedByRestore(this.restores.store.manager, cluster));
    if (awaited) return blocked('BeingRestored', awaited);
    const earlier = await this.history.earlierData(cluster);
    if (!earlier) return done;
    if (!empty) cluster.progress.awaitsAnswer = true;
    return blockedByEarlierData(cluster, earlier);
  }

  /** Keeps a cluster as it is until its restore has put the data in place. A restore that fails removes the cluster. */
  holdsOn(cluster: ClusterRecord): Hold[] {
    if (cluster.restore?.seeded !== false || isDatabaseBehind(cluster)) return [];
    const by = `EtcdRestore ${cluster.restore.name}`;
    const noEdits = `The ${by} is making ${qualifiedName(cluster)}. Wait until it has ended.`;
    return [
      { by, blocks: ['passes'], reason: 'Restoring', message: `The ${by} is putting its data in place` },
      { by, blocks: ['spec', 'metadata'], reason: 'BeingRestored', message: noEdits },
    ];
  }

  async onCatchUp(manager: EntityManager, cluster: ClusterRecord): Promise<void> {
    if (cluster.restore) await this.clusters.note(manager, cluster, { restore: { ...cluster.restore, seeded: true } });
  }

  /** A `bootstrap.empty` that the lost cluster already had was not written with this loss in mind. */
  private async isEmptyLeftOver(cluster: ClusterRecord): Promise<boolean> {
    const { awaitsAnswer, applied } = cluster.progress;
    if (awaitsAnswer) return false;
    if (hasBegun(cluster)) return applied?.spec.bootstrap?.empty === true;
    const former = await this.formerClusters.find(cluster);
    return former?.cause !== 'Deleted' && former?.spec?.bootstrap?.empty === true;
  }

  /** Whether a lost cluster started from this same backup. Restoring it again would drop every later write. */
  private async isBackupAlreadyUsed(cluster: ClusterRecord): Promise<boolean> {
    const former = await this.formerClusters.find(cluster);
    if (former) return former.cause !== 'Deleted' && sameJson(former.spec?.bootstrap, cluster.spec.bootstrap);
    // The hub's database may have been lost. If volumes exist, only an edit shows that the backup is meant for now.
    return cluster.generation === 1 && (await this.volumes.contextHolding(cluster)) !== undefined;
  }

  private async restoreFrom(
    cluster: ClusterRecord,
    source: RestoreSpec['source'],
    dryRun: boolean,
  ): Promise<HookResult> {
    const { uid, namespace } = cluster;
    const { provider, context, targetNamespace } = cluster.spec;
    const name = `${shortName(cluster.name, 46)}-bootstrap-${fingerprint([uid, source]).slice(0, 6)}`;
    if (dryRun)
      return wait(
        'Restoring',
        `This restores the cluster from ${source.backup ?? source.objectURL ?? `the log of ${source.cluster}`}`,
      );
    try {
      const ended = await this.restores.store.findNamed({ namespace, name });
      if (ended?.phase === 'Failed' && !ended.deletionRequestedAt) {
        const remedy = `Correct spec.bootstrap.from, or try again with: etcdhub delete restore ${namespace}/${name}`;
        return blocked(Reason.RestoreFailed, `${sentence(ended.work.message)} ${remedy}`);
      }
      if (!ended)
        await this.inventory.change(cluster, async (manager) => {
          const clusterTemplate = { clusterName: cluster.name, spec: { provider, context, targetNamespace } };
          const row = await newColumns(manager, metadataSchema.parse({ namespace, name }), FROM_API);
          await this.restores.begin(manager, row, restoreSpecSchema.parse({ source, clusterTemplate }), false);
        });
      return wait('Restoring', `The EtcdRestore ${name} is putting its data in place`);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return blocked(Reason.RestoreFailed, (withPaths(error, inClusterTerms) as Refusal).message);
    }
  }
}
