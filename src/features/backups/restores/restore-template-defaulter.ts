import { Injectable } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import type { ClusterSpec } from '../../../api/cluster.js';
import { removalOfFlag } from '../../../api/etcd-releases.js';
import type { PodSettings } from '../../../api/pod-settings.js';
import { ProviderRegistry } from '../../../core/contract/provider-registry.js';
import { ClusterStore } from '../../../core/inventory/clusters/cluster.store.js';
import { FormerClusterStore } from '../../../core/inventory/clusters/former-cluster.store.js';
import { loginOf } from '../../../core/inventory/clusters/logins.js';
import { SecretsService } from '../../../core/inventory/secrets/secrets.service.js';
import { isEmpty } from '../../../lib/json.js';
import type { BackupRecord } from '../backup.entity.js';
import { sizedFor } from './sizing.js';

/** Drops anti-affinity: a scratch pod must neither need a node of its own nor keep a member off a node. */
function withoutAntiAffinity(pod: PodSettings): PodSettings {
  const { podAntiAffinity, ...affinity } = pod.affinity ?? {};
  const terms = podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution ?? [];
  if (terms.length === 0) return pod;
  const avoidedKeys = terms.flatMap(({ labelSelector }) => [
    ...Object.keys(labelSelector?.matchLabels ?? {}),
    ...(labelSelector?.matchExpressions ?? []).map(({ key }) => key),
  ]);
  const labels = Object.entries(pod.labels ?? {}).filter(([key]) => !avoidedKeys.includes(key));
  return { ...pod, affinity, labels: Object.fromEntries(labels) };
}

/** Fills in what a restore's template leaves open, from the backup and from the cluster that it was taken of. */
@Injectable()
export class RestoreTemplateDefaulter {
  constructor(
    private readonly clusters: ClusterStore,
    private readonly formerClusters: FormerClusterStore,
    private readonly providers: ProviderRegistry,
    private readonly secrets: SecretsService,
  ) {}

  async complete(
    manager: EntityManager,
    template: ClusterSpec,
    backup: BackupRecord | null,
    isDrill: boolean,
  ): Promise<ClusterSpec> {
    const facts = backup?.phase === 'Completed' ? backup.facts : null;
    const version = template.version ?? facts?.etcdVersion;
    const source = backup && (await this.sourceSpec(manager, backup));
    const inherited = source && {
      image: source.image,
      args: source.args?.filter((arg) => !removalOfFlag(arg, version)),
      pod: source.pod && this.supportedPod(template, isDrill ? withoutAntiAffinity(source.pod) : source.pod),
      // A scratch cluster's certificate is its login, and the password may have changed since the snapshot.
      auth: isDrill ? undefined : await loginOf(this.secrets, backup.namespace, source),
    };
    const given = Object.fromEntries(Object.entries(template).filter(([, value]) => value !== undefined));
    const spec = { ...template, ...inherited, ...given, version };
    return facts ? sizedFor(facts.snapshotSizeBytes, spec, template) : spec;
  }

  private async sourceSpec(manager: EntityManager, backup: BackupRecord): Promise<ClusterSpec | undefined> {
    const { namespace, source: name, clusterUid: uid } = backup;
    if (!uid) return undefined;
    const running = await this.clusters.find({ uid }, manager);
    const former = running ? null : await this.formerClusters.find({ namespace, name }, manager);
    return running?.spec ?? ((former?.clusterUid === uid && former.spec) || undefined);
  }

  private supportedPod({ provider }: ClusterSpec, pod: PodSettings): PodSettings | undefined {
    const { fields = [] } = this.providers.find(provider)?.supports ?? {};
    const kept = Object.entries(pod).filter(([key]) => fields.includes('pod') || fields.includes(`pod.${key}`));
    return isEmpty(kept) ? undefined : Object.fromEntries(kept);
  }
}
