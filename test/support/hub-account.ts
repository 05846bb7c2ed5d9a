import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { anchorFiles, inlineFiles } from '../../src/clients/kube/kubeconfig-files.js';
import { formatKubeconfig, parseKubeconfig } from '../../src/clients/kube/kubeconfig.js';
import type { AccessLevel } from '../../src/core/contract/descriptor.js';
import { withoutLease } from '../../src/lib/fence.js';
import { rulesFor } from '../../src/providers/context-role.js';
import * as builtIn from '../../src/providers/index.js';
import type { KubeCluster } from '../sandbox/index.js';

const kubeconfigs = new Map<string, Promise<string>>();

async function provide(path: string, level: AccessLevel): Promise<string> {
  const { provideAccount } = await import('../../src/clients/kube/service-account.js');
  const admin = await inlineFiles(anchorFiles(await parseKubeconfig(await readFile(path)), dirname(path)));
  return formatKubeconfig(
    await withoutLease(() =>
      provideAccount(
        admin,
        admin.cluster,
        { name: `tests-${level}`, rules: rulesFor(level, Object.values(builtIn)) },
        () => {},
      ),
    ),
  );
}

/** The kubeconfig of a ServiceAccount as `context add --service-account` makes it. A cluster has one for each level. */
export function accountKubeconfig({ kubeconfigPath }: KubeCluster, level: AccessLevel = 'manage'): Promise<string> {
  const key = `${level} ${kubeconfigPath}`;
  if (!kubeconfigs.has(key)) kubeconfigs.set(key, provide(kubeconfigPath, level));
  return kubeconfigs.get(key)!;
}
