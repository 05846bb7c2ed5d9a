import type { ConnectionSpec, PodCredentials } from '../../api/connection.js';
import { hasLabels, type Labels } from '../../api/metadata.js';
import type { Pod } from '../../clients/kube/objects.js';
import { credentialsOfRelease, releaseNameOf } from './bitnami/release.js';
import { memberContainerOf, settingOf } from './etcd-pods.js';

/** What is known of etcd pods that a distribution or a chart has made. */
export interface Preset {
  source: string;
  /** Selects the members of a control plane, which is named after its context. */
  controlPlaneLabels?: Labels;
  /** For a member whose flags are in a file on its node. */
  tls?: true;
  metrics?: ConnectionSpec['metrics'];
  credentials?: PodCredentials;
  /** Where a person finds the certificates, if the hub cannot read them. */
  files?: string;
  notes?: string[];
}

const STATIC_POD_LABELS = { component: 'etcd', tier: 'control-plane' };
const OPENSHIFT_LABELS = { app: 'etcd', etcd: 'true' };

const KUBEADM: Preset = {
  source: 'kubeadm static pods',
  controlPlaneLabels: STATIC_POD_LABELS,
  files:
    'ca.crt, healthcheck-client.crt and healthcheck-client.key from /etc/kubernetes/pki/etcd on a control-plane node',
};

const RKE2: Preset = {
  source: 'RKE2 static pods',
  controlPlaneLabels: STATIC_POD_LABELS,
  tls: true,
  metrics: { port: 2381 },
  files: 'server-ca.crt, client.crt and client.key from /var/lib/rancher/rke2/server/tls/etcd on a server node',
  notes: ["Keep the server's token as well. RKE2 cannot start on a backup without it."],
};

const OPENSHIFT: Preset = {
  source: 'OpenShift static pods',
  controlPlaneLabels: OPENSHIFT_LABELS,
  tls: true,
  credentials: {
    ca: { configMap: 'etcd-ca-bundle', key: 'ca-bundle.crt' },
    cert: { secret: 'etcd-client', key: 'tls.crt' },
    key: { secret: 'etcd-client', key: 'tls.key' },
  },
  notes: ["OpenShift's operator defragments it and renews its certificates, so leave allowMaintenance off."],
};

export function presetOf(pod: Pod): Preset | undefined {
  const [{ namespace, labels }, container] = [pod.metadata, memberContainerOf(pod)];
  if (namespace === 'openshift-etcd' && hasLabels(labels, OPENSHIFT_LABELS)) return OPENSHIFT;
  if (hasLabels(labels, STATIC_POD_LABELS))
    return container && settingOf(container, 'config-file')?.includes('/server/db/etcd/') ? RKE2 : KUBEADM;
  if (!releaseNameOf(pod)) return undefined;
  return {
    source: "Bitnami's Helm chart",
    credentials: credentialsOfRelease(pod),
    notes: ['To leave the chart, set allowMaintenance, and run etcdhub move --dry-run.'],
  };
}
