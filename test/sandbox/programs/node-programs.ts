import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Progress } from '../progress.js';
import { condaBundlePath, ensureCondaBundle, type CondaBundle } from './conda.js';
import { debianPath, ensureDebianPrograms } from './debian.js';
import { ETCD_3_4 } from './etcd.js';
import { requireProgram, type HostProgram } from './host.js';
import { ensureToolboxImage } from './images.js';

/** Paths in the cache. */
export interface NodePrograms {
  kubernetes: string;
  store: string;
  debian: string;
  toolboxImage: string;
}

const KUBERNETES_VERSION = '1.34.3';

const KUBERNETES: CondaBundle = {
  name: 'kubernetes',
  title: `Kubernetes ${KUBERNETES_VERSION} and CoreDNS`,
  packages: [
    ...['server', 'node', 'client'].map((part) => `kubernetes-${part}=${KUBERNETES_VERSION}`),
    'coredns=1.8.4',
  ],
  programs: [
    'coredns',
    'kube-apiserver',
    'kube-controller-manager',
    'kube-proxy',
    'kube-scheduler',
    'kubectl',
    'kubelet',
  ],
};

/** Throws for a missing program at once, before any long download or build has begun. */
export function checkHostPrograms(): void {
  const needed: HostProgram[] = ['flock', 'mount', 'nsenter', 'tar', 'unshare'];
  if (!existsSync(debianPath())) needed.push('apt-get', 'dpkg-deb');
  if (![KUBERNETES, ETCD_3_4].map(condaBundlePath).every(existsSync)) needed.push('micromamba');
  needed.forEach(requireProgram);
}

export async function ensureNodePrograms(progress: Progress): Promise<NodePrograms> {
  const [kubernetes, store, debian] = await Promise.all([
    ensureCondaBundle(KUBERNETES, progress),
    ensureCondaBundle(ETCD_3_4, progress),
    ensureDebianPrograms(progress),
  ]);
  return { kubernetes, store, debian, toolboxImage: await ensureToolboxImage(join(debian, 'bin', 'busybox')) };
}
