export { startLocalEtcd, type LocalEtcd, type LocalEtcdMember, type LocalEtcdOptions } from './local/local-etcd.js';
export { availableEtcdLines, ensureEtcd, type EtcdBuild, type EtcdLine } from './programs/etcd.js';
export { MissingProgramError } from './programs/host.js';
export type { Progress } from './progress.js';
