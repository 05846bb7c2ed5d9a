import { once } from 'node:events';
import { appendFile, chmod, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { V1PersistentVolume, V1PersistentVolumeClaim, V1StorageClass } from '@kubernetes/client-node';
import type { Api } from './api.js';
import type { KubeCluster, KubeNode } from './handle.js';

const PROVISIONER = 'sandbox.invalid/local';
const WANTED_FROM = 'volume.kubernetes.io/storage-provisioner';
const SELECTED_NODE = 'volume.kubernetes.io/selected-node';
const MADE_BY = 'pv.kubernetes.io/provisioned-by';
const CLASSES = '/apis/storage.k8s.io/v1/storageclasses';
const VOLUMES = '/api/v1/persistentvolumes';
const CLAIMS = '/api/v1/persistentvolumeclaims';
const SHORTEST_ROUND_MS = 200;

interface List<Item> {
  metadata: { resourceVersion: string };
  items: Item[];
}

const DEFAULT_CLASS: V1StorageClass = {
  metadata: { name: 'standard', annotations: { 'storageclass.kubernetes.io/is-default-class': 'true' } },
  provisioner: PROVISIONER,
  reclaimPolicy: 'Delete',
  volumeBindingMode: 'WaitForFirstConsumer',
};

/** Gives each claim a folder on one node, and removes it with the claim. Resolves with the function that stops it. */
export async function startProvisioner(
  cluster: KubeCluster,
  nodes: KubeNode[],
  api: Api,
): Promise<() => Promise<void>> {
  await api.send('POST', CLASSES, DEFAULT_CLASS);
  const log = (error: unknown) =>
    appendFile(join(cluster.folder, 'logs', 'provisioner.log'), `${String(error)}\n`).catch(() => {});
  const stopping = new AbortController();
  const loop = (async () => {
    while (!stopping.signal.aborted) {
      // Tests freeze and restart the API server, so a failed round is only noted.
      await Promise.all([runRound(nodes, api, log, stopping.signal).catch(log), sleep(SHORTEST_ROUND_MS)]);
    }
  })();
  return () => {
    stopping.abort();
    return loop;
  };
}

type Log = (error: unknown) => Promise<void>;

/** A round ends with the next change. Retained volumes pile up, so listing them on a timer would slow a long run. */
async function runRound(nodes: KubeNode[], api: Api, log: Log, stopping: AbortSignal): Promise<void> {
  const volumes = await api.get<List<V1PersistentVolume>>(VOLUMES);
  const claims = await api.get<List<V1PersistentVolumeClaim>>(CLAIMS);
  await reconcile(nodes, api, log, volumes.items, claims.items);
  const watching = new AbortController();
  await Promise.race([
    stopping.aborted || once(stopping, 'abort', { signal: watching.signal }),
    api.untilChanged(VOLUMES, volumes.metadata.resourceVersion, watching.signal),
    api.untilChanged(CLAIMS, claims.metadata.resourceVersion, watching.signal),
  ]).finally(() => watching.abort());
}

async function reconcile(
  nodes: KubeNode[],
  api: Api,
  log: Log,
  volumes: V1PersistentVolume[],
  claims: V1PersistentVolumeClaim[],
): Promise<void> {
  const served = new Set(volumes.map(({ spec }) => spec?.claimRef?.uid));
  const isWaiting = ({ metadata, spec }: V1PersistentVolumeClaim) =>
    metadata?.annotations?.[WANTED_FROM] === PROVISIONER && !spec?.volumeName && !served.has(metadata.uid);

  for (const [index, claim] of claims.filter(isWaiting).entries()) {
    // Under an Immediate class no node is selected, and a cloud's provisioner takes the zones in turn.
    const selected = nodes.find(({ name }) => name === claim.metadata?.annotations?.[SELECTED_NODE]);
    await provision(selected ?? nodes[(volumes.length + index) % nodes.length]!, api, claim).catch(log);
  }
  for (const { metadata } of volumes.filter(isDisposable)) {
    for (const node of nodes) await rm(volumeFolder(node, `${metadata?.name}`), { recursive: true, force: true });
    await api.send('DELETE', `${VOLUMES}/${metadata?.name}`);
  }
}

function isDisposable({ metadata, spec, status }: V1PersistentVolume): boolean {
  const isOurs = metadata?.annotations?.[MADE_BY] === PROVISIONER;
  return isOurs && status?.phase === 'Released' && spec?.persistentVolumeReclaimPolicy === 'Delete';
}

/** The node sees `state` as its /var/lib. */
const volumeFolder = (node: KubeNode, name: string) => join(node.folder, 'state', 'volumes', name);

async function provision(node: KubeNode, api: Api, { metadata, spec }: V1PersistentVolumeClaim): Promise<void> {
  const name = `pvc-${metadata?.uid}`;
  const { reclaimPolicy } = await api.get<V1StorageClass>(`${CLASSES}/${spec?.storageClassName}`);
  await mkdir(volumeFolder(node, name), { recursive: true });
  await chmod(volumeFolder(node, name), 0o755);
  const thisNode = { key: 'kubernetes.io/hostname', operator: 'In', values: [node.name] };
  await api.send('POST', VOLUMES, {
    metadata: { name, annotations: { [MADE_BY]: PROVISIONER } },
    spec: {
      // Unlike hostPath, a local volume gets the pod's fsGroup, as a cloud disk does.
      local: { path: `/var/lib/volumes/${name}` },
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [thisNode] }] } },
      claimRef: { namespace: metadata?.namespace, name: metadata?.name, uid: metadata?.uid },
      accessModes: spec?.accessModes,
      capacity: spec?.resources?.requests,
      storageClassName: spec?.storageClassName,
      persistentVolumeReclaimPolicy: reclaimPolicy,
    },
  } satisfies V1PersistentVolume);
}
