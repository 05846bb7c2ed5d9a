export { freezeApiServer, restartApiServer, signalPod, thawApiServer, type PodSignal } from './cluster/faults.js';
export { kubectl, type KubeCluster } from './cluster/handle.js';
export { startLocalEtcd, type LocalEtcd, type LocalEtcdMember, type LocalEtcdOptions } from './local/local-etcd.js';
export { whyNoSandbox } from './machine/support.js';
export { availableEtcdLines, ensureEtcd, type EtcdBuild, type EtcdLine } from './programs/etcd.js';
export { MissingProgramError } from './programs/host.js';
export { TOOLBOX_IMAGE } from './programs/images.js';
export type { Progress } from './progress.js';
export { startSandbox, type Sandbox, type SandboxOptions } from './sandbox.js';
