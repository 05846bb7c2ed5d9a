import type { ClusterAddresses } from '../machine/addresses.js';
import { POD_BRIDGE } from '../machine/network.js';
import { TOOLBOX_IMAGE } from '../programs/images.js';
import { API_PORT, IN_NODE } from './layout.js';

type Flags = Record<string, string | number | boolean>;

const STORE_URL = 'http://127.0.0.1:2379';
const KUBECONFIG = `${IN_NODE.folder}/kubeconfig`;

const commandLine = (program: string, flags: Flags) =>
  [program, ...Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`)].join(' ');

const kubernetes = (program: string, flags: Flags) => commandLine(`${IN_NODE.kubernetes}/${program}`, flags);

/** The daemons that need no running API server. Relative paths are in the node's folder. */
export function baseDaemons({ node, serviceRange }: ClusterAddresses): string[] {
  return [
    commandLine(`${IN_NODE.store}/etcd`, {
      // In memory, so that the control plane does not compete with the pods for the disk.
      'data-dir': '/run/sandbox/store-data',
      'listen-client-urls': STORE_URL,
      'advertise-client-urls': STORE_URL,
    }),
    commandLine('containerd', { config: 'containerd.toml' }),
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

export function apiClientDaemons({ node, podRange }: ClusterAddresses): string[] {
  const soleInstance = { kubeconfig: KUBECONFIG, 'leader-elect': false, 'secure-port': 0 };
  return [
    kubernetes('kube-controller-manager', {
      ...soleInstance,
      'root-ca-file': 'ca.crt',
      'service-account-private-key-file': 'service-accounts.key',
      'flex-volume-plugin-dir': '/var/lib/volume-plugins',
      // A frozen API server must not make the node look dead and its pods unready.
      'node-monitor-grace-period': '24h',
    }),
    kubernetes('kube-scheduler', soleInstance),
    kubernetes('kubelet', { kubeconfig: KUBECONFIG, config: 'kubelet.json', 'node-ip': node }),
    kubernetes('kube-proxy', {
      kubeconfig: KUBECONFIG,
      'cluster-cidr': podRange,
      'proxy-mode': 'iptables',
      // Zero leaves a setting as the machine has it.
      'conntrack-max-per-core': 0,
      'conntrack-tcp-timeout-close-wait': 0,
      'conntrack-tcp-timeout-established': 0,
      'oom-score-adj': 0,
    }),
    kubernetes('coredns', { conf: 'Corefile' }),
  ];
}

/** The daemons' settings, by file name. */
export function settingsFiles(name: string, addresses: ClusterAddresses, cgroup: string): Record<string, string> {
  return {
    'containerd.toml': CONTAINERD_SETTINGS,
    'cni/pods.conflist': JSON.stringify(podNetwork(addresses)),
    'kubelet.json': JSON.stringify(kubeletSettings(addresses, cgroup)),
    Corefile: corefile(name, addresses),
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

function podNetwork({ podRange, podGateway }: ClusterAddresses): object {
  const ipam = { type: 'host-local', ranges: [[{ subnet: podRange }]], routes: [{ dst: '0.0.0.0/0', gw: podGateway }] };
  return {
    cniVersion: '1.0.0',
    name: 'pods',
    plugins: [{ type: 'bridge', bridge: POD_BRIDGE, hairpinMode: true, ipam }],
  };
}

function kubeletSettings({ node }: ClusterAddresses, cgroup: string): object {
  return {
    apiVersion: 'kubelet.config.k8s.io/v1beta1',
    kind: 'KubeletConfiguration',
    // Only the API server has a certificate from this authority.
    authentication: { x509: { clientCAFile: `${IN_NODE.folder}/ca.crt` }, webhook: { enabled: false } },
    authorization: { mode: 'AlwaysAllow' },
    cgroupRoot: cgroup,
    clusterDomain: 'cluster.local',
    clusterDNS: [node],
    resolvConf: '',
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

function corefile(name: string, { node }: ClusterAddresses): string {
  return `. {
  bind ${node}
  errors
  kubernetes cluster.local in-addr.arpa {
    kubeconfig ${KUBECONFIG} ${name}
    pods insecure
  }
}
`;
}
