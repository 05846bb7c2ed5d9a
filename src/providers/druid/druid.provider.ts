import { POD, STATEFUL_SET, VOLUME_CLAIM, type VolumeClaim } from '../../clients/kube/objects.js';
import type { ExistingCluster } from '../../core/contract/existing.js';
import type { ReplacementPlan } from '../../core/contract/maintenance.js';
import type { ProviderReport } from '../../core/contract/provider.js';
import type { ClusterScope, ContextScope, HookScope } from '../../core/contract/scope.js';
import { mergePatch, valueAt } from '../../lib/json.js';
import { MANAGED_FIELDS, referenceTo } from '../operator-kit/managed-spec.js';
import { adoptionMismatch } from '../operator-kit/mismatches.js';
import { OperatorProvider } from '../operator-kit/operator-provider.js';
import type { ContextFacts } from '../operator-kit/operator.js';
import { whySidecarMayDefragment } from './defragmentation.js';
import { OPERATION_ANNOTATION } from './foreign/etcd.js';
import { druidOptionsSchema } from './foreign/options.js';
import { isUnreconciled, reasonsToAsk, writeEtcd } from './reconciling.js';
import { conditionsOfDruid } from './status.js';
import { DRUID_OPERATOR, druidOptionsOf, type DruidEtcd } from './translation.js';
import { checkDruid, checkDruidChange, warnOfDruid } from './validation.js';

const POD_FIELDS = ['resources', 'affinity', 'topologySpreadConstraints', 'labels', 'annotations', 'priorityClassName'];

/** Declares the cluster to Gardener's etcd-druid, and issues its certificates. */
class DruidProvider extends OperatorProvider<DruidEtcd> {
  readonly type = 'druid';
  readonly description = "Runs the cluster through Gardener's etcd-druid (druid.gardener.cloud/v1alpha1).";
  protected readonly fields = [
    ...MANAGED_FIELDS.filter((field) => field !== 'image.repository'),
    ...POD_FIELDS.map((field) => `pod.${field}`),
    ...['annotations', 'labels', 'hostnames'].map((field) => `expose.${field}`),
  ];

  // The limit for the name of a StatefulSet.
  protected readonly maxNameLength = 52;
  readonly options = druidOptionsSchema;
  /** The pods' account may change the StatefulSets of their namespace, so whoever chooses the image can run anything. */
  readonly privilegedOptions = ['registry', 'etcd.image', 'backup.image'];
  readonly alternatives = {
    RecoverQuorum: `Restore a backup into a new cluster, or follow "Recovery from Quorum Loss" in druid's documentation, with spec.paused set.`,
  };

  readonly warnOf = warnOfDruid;
  protected readonly check = checkDruid;
  protected override readonly checkChange = checkDruidChange;
  protected override readonly write = writeEtcd;

  override async equal(scope: HookScope): Promise<string[]> {
    const live = await scope.objects.peek(this.operator, referenceTo(scope.cluster));
    return [...(await super.equal(scope)), ...(live ? await reasonsToAsk(scope, live) : [])];
  }

  override async findExisting(scope: ClusterScope): Promise<ExistingCluster | undefined> {
    const live = scope.cluster.adopts
      ? await scope.objects.fetch(this.operator, referenceTo(scope.cluster))
      : undefined;
    if (live && !scope.objects.owns(live) && isUnreconciled(live)) {
      const remedy = `Annotate it with ${OPERATION_ANNOTATION}=reconcile, and adopt it once druid is done.`;
      throw adoptionMismatch(
        `The Etcd has a change that druid has not carried out, and that may restart the members. ${remedy}`,
      );
    }
    return super.findExisting(scope);
  }

  async whyNotDefragment({ cluster, objects }: ClusterScope): Promise<string | undefined> {
    const live = await objects.peek(this.operator, referenceTo(cluster));
    return live && whySidecarMayDefragment(live, new Date());
  }

  /** A new cluster on a prefix that was used before would start on the data that is there. */
  protected override async resolveFacts({ cluster, objects }: ClusterScope): Promise<ContextFacts> {
    const { store } = druidOptionsOf(cluster).backup ?? {};
    if (!store) return {};
    const live = await objects.peek(this.operator, referenceTo(cluster));
    const used = valueAt(live, ['spec', 'backup', 'store', 'prefix']);
    const base = store.prefix ? `${store.prefix}/` : '';
    const isInUse = typeof used === 'string' && `${used}/`.startsWith(base) && !used.slice(base.length).includes('/');
    return { storePrefix: isInUse ? used : base + cluster.uid };
  }

  /** Without an image in the Etcd, druid's release and its feature gates decide. */
  protected override async asItRuns({ kube, signal }: ContextScope, live: DruidEtcd): Promise<DruidEtcd> {
    if (valueAt(live.spec, ['etcd', 'image'])) return live;
    const containers = (await kube.get(STATEFUL_SET, live.metadata, { signal }))?.spec?.template.spec?.containers;
    const [etcd, backup] = ['etcd', 'backup-restore'].map((name) => ({
      image: containers?.find((container) => container.name === name)?.image,
    }));
    return containers ? (mergePatch(live, { spec: { etcd, backup } }) as DruidEtcd) : live;
  }

  /** A sidecar that finds its volume empty takes its member out of etcd, and adds it again as a learner. */
  protected override async askToReplace(
    scope: ClusterScope,
    { host, claim }: { host: string; claim?: VolumeClaim },
  ): Promise<ReplacementPlan> {
    const pod = await scope.objects.fetch(POD, referenceTo(scope.cluster, host));
    const deletes = [claim && { kind: VOLUME_CLAIM, object: claim }, pod && { kind: POD, object: pod }];
    return {
      description: "delete its claim and its pod, so that druid's sidecar joins it anew",
      deletes: deletes.filter((one) => one !== undefined),
    };
  }

  protected async report(scope: ClusterScope, live: DruidEtcd | undefined): Promise<ProviderReport> {
    return { conditions: await conditionsOfDruid(scope, live) };
  }
}

export const provider = new DruidProvider(DRUID_OPERATOR);
