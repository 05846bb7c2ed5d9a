import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { anchorFiles, inlineFiles } from '../../src/clients/kube/kubeconfig-files.js';
import { formatKubeconfig, parseKubeconfig } from '../../src/clients/kube/kubeconfig.js';
import type { AccessLevel } from '../../src/core/contract/descriptor.js';
import { withoutLease } from '../../src/lib/fence.js';
import { rulesFor } from '../../src/providers/context-role.js';
import { kubectl, type KubeCluster } from '../sandbox/index.js';

const kubeconfigs = new Map<string, Promise<string>>();

async function provide(path: string, level: AccessLevel): Promise<string> {
  const { provideAccount } = await import('../../src/clients/kube/service-account.js');
  const admin = await inlineFiles(anchorFiles(await parseKubeconfig(await readFile(path)), dirname(path)));
  return formatKubeconfig(
    await withoutLease(() =>
      provideAccount(admin, admin.cluster, { name: `tests-${level}`, rules: rulesFor(level) }, () => {}),
    ),
  );
}

/** The kubeconfig of a ServiceAccount as `context add --service-account` makes it. A cluster has one for each level. */
export function accountKubeconfig({ kubeconfigPath }: KubeCluster, level: AccessLevel = 'manage'): Promise<string> {
  const key = `${level} ${kubeconfigPath}`;
  if (!kubeconfigs.has(key)) kubeconfigs.set(key, provide(kubeconfigPath, level));
  return kubeconfigs.get(key)!;
}

/** What an administrator does for a provider that is not built in. `resource` is its CRD's name. */
export async function allowAccount(cluster: KubeCluster, resource: string): Promise<void> {
  const [plural, ...group] = resource.split('.');
  const apiGroup = 'rbac.authorization.k8s.io';
  const shared = { apiVersion: `${apiGroup}/v1`, metadata: { name: resource } };
  const verbs = ['get', 'list', 'watch', 'create', 'patch', 'delete'];
  const items = [
    { ...shared, kind: 'ClusterRole', rules: [{ apiGroups: [group.join('.')], resources: [plural], verbs }] },
    {
      ...shared,
      kind: 'ClusterRoleBinding',
      roleRef: { apiGroup, kind: 'ClusterRole', name: resource },
      subjects: [{ kind: 'ServiceAccount', namespace: 'etcdhub-access', name: 'tests-manage' }],
    },
  ];
  await kubectl(cluster, ['apply', '-f', '-'], { input: JSON.stringify({ apiVersion: 'v1', kind: 'List', items }) });
}
