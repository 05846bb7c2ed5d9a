import type { ClusterAddresses, NodeAddresses } from '../machine/addresses.js';
import { POD_BRIDGE } from '../machine/network.js';
import { TOOLBOX_IMAGE } from '../programs/images.js';
import { API_PORT, HOSTS_FILE, IN_NODE, STATIC_PODS } from './layout.js';

type Flags = Record<string, string | number | boolean>;

const STORE_URL = 'http://127.0.0.1:2379';
const KUBECONFIG = `${IN_NODE.folder}/kubeconfig`;

const commandLine = (program: string, flags: Flags) =>
  [program, ...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`)].join(' ');

const kubernetes = (program: string, flags: Flags) => commandLine(`${IN_NODE.kubernetes}/${program}`, flags);

// Relative paths are in the node's folder.
export const CONTAINERD = commandLine('containerd', { config: 'containerd.toml' });

export function apiServerDaemons({ node, serviceRange }: ClusterAddresses): string[] {
  return [
    commandLine(`${IN_NODE.store}/etcd`, {
      // In memory, so that the control plane does not compete with the pods for the disk.
      'data-dir': '/run/sandbox/store-data',
      'listen-client-urls': STORE_URL,
      'advertise-client-urls': STORE_URL,
    }),
    kubernetes('kube-apiserver', {
      'etcd-servers': STORE_URL,
      'advertise-address': node,
      'secure-port': API_PORT,
      'service-cluster-ip-range': serviceRange,
      'tls-cert-file': 'api.crt',
      'tls-private-key-file': 'api.key',
      'authorization-mode': 'RBAC',
      'token-auth-file': 'tokens.csv',
      'service-account-issuer': 'https://kubernetes.default.svc.cluster.local',
      'service-account-key-file': 'service-accounts.key',
      'service-account-signing-key-file': 'service-accounts.key',
      'kubelet-client-certificate': 'api.crt',
      'kubelet-client-key': 'api.key',
      'kubelet-preferred-address-types': 'InternalIP',
    }),
  ];
}

export function controllerDaemons({ hasWorkers }: { hasWorkers: boolean }): string[] {
  const soleInstance = { kubeconfig: KUBECONFIG, 'leader-elect': false, 'secure-port': 0 };
  return [
    kubernetes('kube-controller-manager', {
      ...soleInstance,
      'root-ca-file': 'ca.crt',
      'service-account-private-key-file': 'service-accounts.key',
      'flex-volume-plugin-dir': '/var/lib/volume-plugins',
      // A frozen API server must not make a cluster's only node look dead and its pods unready.
      'node-monitor-grace-period': hasWorkers ? '30s' : '24h',
    }),
    kubernetes('kube-scheduler', soleInstance),
    kubernetes('coredns', { conf: 'Corefile' }),
  ];
}

export function nodeDaemons({ node, clusterPodRange }: NodeAddresses, zone?: string): string[] {
  const labels = zone && { 'node-labels': `topology.kubernetes.io/zone=${zone}` };
  return [
    kubernetes('kubelet', { kubeconfig: KUBECONFIG, config: 'kubelet.json', 'node-ip': node, ...labels }),
    kubernetes('kube-proxy', {
      kubeconfig: KUBECONFIG,
      'cluster-cidr': clusterPodRange,
      'proxy-mode': 'iptables',
      // Zero leaves a setting as the machine has it.
      'conntrack-max-per-core': 0,
      'conntrack-tcp-timeout-close-wait': 0,
      'conntrack-tcp-timeout-established': 0,
      'oom-score-adj': 0,
    }),
  ];
}

/** The settings of a node's daemons, by file name. */
export function nodeFiles(addresses: NodeAddresses, dnsAddress: string, cgroup: string): Record<string, string> {
  return {
    'containerd.toml': CONTAINERD_SETTINGS,
    'cni/pods.conflist': JSON.stringify(podNetwork(addresses)),
    [`${STATIC_PODS}/.keep`]: '',
    'kubelet.json': JSON.stringify(kubeletSettings(dnsAddress, cgroup)),
  };
}

const CONTAINERD_SETTINGS = `version = 2

[plugins."io.containerd.internal.v1.opt"]
  path = "/var/lib/containerd/opt"

[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "${TOOLBOX_IMAGE}"
  # An AppArmor profile would be loaded for the whole machine.
  disable_apparmor = true
  disable_hugetlb_controller = true
  restrict_oom_score_adj = true
  cni.bin_dir = "${IN_NODE.debian}/root/usr/lib/cni"
  cni.conf_dir = "${IN_NODE.folder}/cni"
`;

function podNetwork({ podRange, podGateway }: NodeAddresses): object {
  const ipam = { type: 'host-local', ranges: [[{ subnet: podRange }]], routes: [{ dst: '0.0.0.0/0', gw: podGateway }] };
  return {
    cniVersion: '1.0.0',
    name: 'pods',
    plugins: [{ type: 'bridge', bridge: POD_BRIDGE, hairpinMode: true, ipam }],
  };
}

function kubeletSettings(dnsAddress: string, cgroup: string): object {
  return {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    // Only the API server has a certificate from this authority.
    authentication: { x509: { clientCAFile: `${IN_NODE.folder}/ca.crt` }, webhook: { enabled: false } },
    authorization: { mode: 'AlwaysAllow' },
    cgroupRoot: cgroup,
    clusterDomain: 'cluster.local',
    clusterDNS: [dnsAddress],
    resolvConf: '',
    staticPodPath: `${IN_NODE.folder}/${STATIC_PODS}`,
    volumePluginDir: '/var/lib/volume-plugins',
    // The machine is someone's workstation: its swap, full disk and memory are not the kubelet's to police.
    failSwapOn: false,
    enforceNodeAllocatable: ['none'],
    evictionHard: { 'memory.available': '1Mi' },
    oomScoreAdj: 0,
    // A collected image could never be pulled again.
    imageGCHighThresholdPercent: 100,
  };
}

export function dnsFiles(name: string, { node }: ClusterAddresses): Record<string, string> {
  const Corefile = `. {
  bind ${node}
  errors
  hosts ${HOSTS_FILE} invalid {
    reload 1s
    ttl 1
  }
  kubernetes cluster.local in-addr.arpa {
    kubeconfig ${KUBECONFIG} ${name}
    pods insecure
  }
}
`;
  return { Corefile, [HOSTS_FILE]: '' };
}
