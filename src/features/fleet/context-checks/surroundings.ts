import { failed, passed, warned, type CheckVerdict } from '../../../api/context-check.js';
import { hasLabels } from '../../../api/metadata.js';
import { isReady, NODE, ZONE_LABEL, type KubeObject } from '../../../clients/kube/objects.js';
import { listStorageClasses } from '../../../clients/kube/storage-classes.js';
import type { TrialScope } from '../../../core/contract/provider.js';
import { count, listOf, quote } from '../../../lib/words.js';

const ENFORCE_LABEL = 'pod-security.kubernetes.io/enforce';

export async function checkNodes({ kube, signal, cluster: { spec } }: TrialScope): Promise<CheckVerdict> {
  const { items } = await kube.list(NODE, { signal });
  const selector = spec.pod?.nodeSelector ?? {};
  const usable = items.filter(
    (node) => isReady(node) && !node.spec?.unschedulable && hasLabels(node.metadata.labels, selector),
  );
  const zones = new Set(usable.flatMap(({ metadata }) => metadata.labels?.[ZONE_LABEL] ?? []));
  const found = `The members can use ${count(usable.length, 'ready node')} in ${count(zones.size, 'labelled zone')}, taints aside.`;
  const wanted = Math.min(spec.size ?? 3, 3);
  if (usable.length < wanted)
    return warned(
      found,
      'Add nodes, or losing one costs the quorum. An autoscaler may add them only for a required anti-affinity.',
    );
  return zones.size > 0 && zones.size < wanted
    ? warned(found, 'Add nodes in further zones, or losing one zone may cost the quorum.')
    : passed(found);
}

export async function checkStorageClass({ kube, signal, cluster: { spec } }: TrialScope): Promise<CheckVerdict> {
  const { names, preferred, immediate } = await listStorageClasses(kube, signal);
  const name = spec.storage?.storageClassName ?? preferred;
  if (!name || !names.includes(name)) {
    const remedy =
      names.length > 0
        ? `Set spec.storage.storageClassName to one of: ${listOf(names)}.`
        : 'Install a storage driver, and a class for it.';
    return failed(`There is no ${name ? `storage class ${quote(name)}` : 'default storage class'}.`, remedy);
  }
  if (!immediate.includes(name)) return passed(`The class ${name} makes a volume once its pod has a node.`);
  return warned(
    `The class ${name} binds at once, so the volumes decide where the members run, and may share a zone.`,
    'Use a class with volumeBindingMode: WaitForFirstConsumer.',
  );
}

export function describeNamespace({ metadata }: KubeObject): CheckVerdict {
  const level = metadata.labels?.[ENFORCE_LABEL];
  return passed(
    `Namespace ${metadata.name} ${level ? `enforces the Pod Security level ${level}` : 'sets no Pod Security level'}.`,
  );
}
